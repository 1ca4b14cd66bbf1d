package dev.elected.cluster.migration;

import dev.elected.api.LocalRef;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.MigrateFrom;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.kube.OwnedObjects;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.List;

/**
 * Copies the Secrets of {@code secretRefs}, which go when the old release does. The copies belong
 * to nobody, since the members cannot start without them for as long as their claims are kept.
 */
record SecretCopies(ClusterNames names, OwnedObjects objects) {
  private static final String COPY_OF = "elected.dev/copy-of";

  /** Throws a {@link Refusal} if one is missing. */
  void apply(MigrateFrom from) {
    for (LocalRef ref : from.secretRefs()) {
      String name = names.name() + "-" + ref.name();
      Secret original =
          objects
              .kube()
              .get(Secret.class, ref.name())
              .orElseThrow(
                  () ->
                      Refusal.secret(
                          "spec.migrateFrom.secretRefs", ref.name(), "it does not exist"));
      if (List.of(names.connection(), names.credentials(), names.certificates(), names.rootSecret())
          .contains(name)) {
        throw Refusal.secret(
            "spec.migrateFrom.secretRefs", ref.name(), "the name " + name + " is taken");
      }
      objects.apply(
          Secret.class,
          new SecretBuilder()
              .withNewMetadataLike(names.owner().meta(name))
              .withOwnerReferences(List.of())
              .addToAnnotations(COPY_OF, ref.name())
              .endMetadata()
              .withData(original.getData())
              .build());
    }
  }

  void delete() {
    objects.kube().list(Secret.class, names.labels()).stream()
        .filter(secret -> secret.getMetadata().getAnnotations().containsKey(COPY_OF))
        .forEach(objects.kube()::delete);
  }
}
