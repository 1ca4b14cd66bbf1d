package dev.elected.cluster.preview;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.Tls;
import dev.elected.cluster.model.Certificates;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Revision;
import dev.elected.cluster.resources.RootSecret;
import dev.elected.cluster.resources.UserSecrets;
import dev.elected.cluster.validate.SpecValidator;
import dev.elected.engine.Release;
import dev.elected.engine.RootLogin;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * What the operator alone knows, its registry and its keys, taken to be as in the last revision.
 */
record PreviewAssumptions(ClusterSnapshot snapshot, ClusterRecord record, PreviewReader kube) {
  SpecValidator validator() {
    Optional<Revision> last =
        record.accepted().map(accepted -> record.revisions().get(accepted.revision()));
    boolean upstream = record.acceptedSpec().map(ClusterSpec::image).orElse("").isEmpty();
    Optional<Revision.Secured> kept =
        last.map(Revision::tls).filter(unused -> !needsNewCertificates());
    var keys =
        new ClusterKeys.Versions(
            last.map(Revision::credential).orElse(""),
            last.map(Revision::loginCertificate).orElse("new"),
            kept.map(Revision.Secured::certificates).orElse("new"),
            kept.map(Revision.Secured::expiresAt).orElse(0L),
            refusalOfKeys());
    return new SpecValidator(
        snapshot, last.filter(unused -> upstream).map(this::registryOf).orElse(""), keys, kube);
  }

  /** The reads of the operator's {@code Credentials} that depend on the spec. */
  private Optional<Refusal> refusalOfKeys() {
    Tls tls = snapshot.spec().tls();
    try {
      UserSecrets.rootPassword(kube, snapshot, record, acceptedPasswords());
      if (tls != null) {
        UserSecrets.authority(kube, tls, snapshot.now());
        Certificates.extraNamesIn(tls);
      }
      return Optional.empty();
    } catch (Refusal refusal) {
      return Optional.of(refusal).filter(unused -> !kube.forbiddenKinds().contains("Secret"));
    }
  }

  private List<String> acceptedPasswords() {
    return Optional.ofNullable(snapshot.spec().auth())
        .flatMap(unused -> kube.get(Secret.class, snapshot.names().rootSecret()))
        .flatMap(secret -> RootSecret.in(secret, snapshot.names()))
        .orElse(RootLogin.NONE)
        .passwords();
  }

  boolean needsNewCertificates() {
    Tls after = snapshot.spec().tls();
    return after != null
        && record
            .acceptedSpec()
            .map(ClusterSpec::tls)
            .filter(
                before ->
                    !Objects.equals(before.caSecretRef(), after.caSecretRef())
                        || !Objects.equals(before.dnsNames(), after.dnsNames()))
            .isPresent();
  }

  private String registryOf(Revision last) {
    String upstream = snapshot.engine().image(Release.parse(last.version()).orElseThrow());
    String path = upstream.substring(upstream.indexOf('/'));
    return last.image().endsWith(path)
        ? last.image().substring(0, last.image().length() - path.length())
        : "";
  }
}
