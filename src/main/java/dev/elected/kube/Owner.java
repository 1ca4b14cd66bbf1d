package dev.elected.kube;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import java.util.Locale;
import java.util.Map;

/**
 * The resource that a pass works for, and the test of which objects are its own.
 *
 * @param labels those of each object that is made for it
 * @param ownsByLabels the labels alone prove ownership, as they must for what outlives the resource
 */
public record Owner(
    String namespace, OwnerReference reference, Map<String, String> labels, boolean ownsByLabels) {
  public static Owner byReference(HasMetadata resource, Map<String, String> labels) {
    return new Owner(resource.getMetadata().getNamespace(), controller(resource), labels, false);
  }

  public static Owner byLabels(HasMetadata resource, Map<String, String> labels) {
    return new Owner(resource.getMetadata().getNamespace(), controller(resource), labels, true);
  }

  public static OwnerReference referenceTo(HasMetadata owner) {
    return new OwnerReferenceBuilder()
        .withApiVersion(owner.getApiVersion())
        .withKind(owner.getKind())
        .withName(owner.getMetadata().getName())
        .withUid(owner.getMetadata().getUid())
        .build();
  }

  private static OwnerReference controller(HasMetadata owner) {
    return referenceTo(owner).edit().withController(true).build();
  }

  public String name() {
    return reference.getName();
  }

  public ResourceId id() {
    return new ResourceId(namespace, name());
  }

  public String uid() {
    return reference.getUid();
  }

  /** For an object that is deleted when the resource is. */
  public ObjectMeta meta(String objectName) {
    return new ObjectMetaBuilder()
        .withNamespace(namespace)
        .withName(objectName)
        .withLabels(labels)
        .withOwnerReferences(reference)
        .build();
  }

  public boolean owns(HasMetadata object) {
    return object.hasOwnerReferenceFor(uid())
        || (ownsByLabels
            && object.getMetadata().getLabels().entrySet().containsAll(labels.entrySet()));
  }

  /** Whether it has our labels and no owner, as a restore or {@code --cascade=orphan} leaves it. */
  public boolean mayAdopt(HasMetadata object) {
    return object.getMetadata().getOwnerReferences().isEmpty()
        && !labels.isEmpty()
        && object.getMetadata().getLabels().entrySet().containsAll(labels.entrySet());
  }

  /** Makes an orphan ours, once it is written. Returns whether it was one. */
  public boolean adopt(HasMetadata object) {
    return mayAdopt(object) && object.getMetadata().getOwnerReferences().add(reference);
  }

  public void requireOwns(HasMetadata object) {
    if (!owns(object)) {
      String named = object.getKind() + " " + object.getMetadata().getName();
      throw conflict(named + " exists and belongs to something else");
    }
  }

  public Refusal conflict(String cause) {
    String noun = reference.getKind().replace("Elected", "").toLowerCase(Locale.ROOT);
    return new Refusal(
        Reason.NAME_CONFLICT,
        cause + ". It is left alone; remove it, or give this " + noun + " another name.");
  }

  @Override
  public String toString() {
    return namespace + "/" + name();
  }
}
