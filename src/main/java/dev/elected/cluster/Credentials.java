package dev.elected.cluster;

import dev.elected.api.Auth;
import dev.elected.api.ClusterSpec;
import dev.elected.api.Tls;
import dev.elected.certificates.Pair;
import dev.elected.certificates.Signing;
import dev.elected.engine.Refusal;
import dev.elected.quorum.Wiring;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Reads, makes and renews a cluster's {@link Keys}. The generated ones belong to the claims, so
 * they last as long as the data does. It remembers them, so a Secret that is deleted comes back.
 */
final class Credentials {
  private static final String KEY = "password";

  private String password = "";
  private String rootPassword = "";
  private Optional<Certificates> certificates = Optional.empty();

  Keys keys(Subject subject, OwnedObjects objects, ClusterRecord record) {
    List<Refusal> refusals = new ArrayList<>();
    for (Runnable part :
        List.<Runnable>of(
            () -> readPassword(subject, objects),
            () -> readRootPassword(subject),
            () -> renewCertificates(subject, record))) {
      try {
        part.run();
      } catch (Refusal refusal) {
        refusals.add(refusal);
      } catch (KubernetesClientException failure) {
        if (Kube.raced(failure)) {
          throw failure;
        }
        refusals.add(
            new Refusal(
                Verdict.RETRYING, "A Secret cannot be read or stored: " + Kube.causeOf(failure)));
      }
    }
    return new Keys(password, rootPassword, certificates, refusals.stream().findFirst());
  }

  /**
   * A new one is stored with the other objects. It is a new revision, and so reaches the members.
   */
  private void readPassword(Subject subject, OwnedObjects objects) {
    if (subject.engine().verifiers("").isEmpty()) {
      return;
    }
    password =
        objects
            .find(Secret.class, subject.names().credentials())
            .map(secret -> Secrets.text(secret).get(KEY))
            .orElse(password);
    if (password.isEmpty()) {
      byte[] random = new byte[32];
      new SecureRandom().nextBytes(random);
      password = HexFormat.of().formatHex(random);
    }
  }

  static Secret secret(Subject subject, String password, List<PersistentVolumeClaim> claims) {
    Map<String, String> content = new TreeMap<>(subject.engine().verifiers(password));
    content.put(KEY, password);
    return Secrets.of(
        Secrets.ofClaims(subject.names(), subject.names().credentials(), claims), content);
  }

  private void readRootPassword(Subject subject) {
    Auth auth = subject.resource().getSpec().auth();
    if (auth == null) {
      rootPassword = "";
      return;
    }
    String field = "spec.auth.rootPasswordSecretRef";
    Auth.SecretKey source = auth.rootPasswordSecretRef();
    String given =
        Secrets.named(subject.kube(), field, source.name()).getOrDefault(source.key(), "");
    if (given.isEmpty()) {
      throw Secrets.unusable(field, source.name(), "it has nothing under the key " + source.key());
    }
    rootPassword = given;
  }

  /** New keys are stored, with a version check, before any revision is named after them. */
  private void renewCertificates(Subject subject, ClusterRecord record) {
    ClusterSpec spec = subject.resource().getSpec();
    Tls tls =
        spec.tls() != null
            ? spec.tls()
            : record.accepted().map(last -> last.spec().tls()).orElse(null);
    if (tls == null && record.ledger().wiring().equals(Wiring.PLAIN)) {
      certificates = Optional.empty();
      return;
    }
    Optional<Secret> live = subject.kube().get(Secret.class, subject.names().certificates());
    live.ifPresent(subject.names()::requireOurs);
    Optional<Certificates> stored = live.map(Certificates::in);
    // With no pod to hold the old keys, deleting the Secret is how a person gets new ones at once.
    certificates =
        stored.or(() -> certificates.filter(unused -> !subject.inventory().pods().isEmpty()));
    if (spec.paused()) {
      // A pause may well outlast a certificate.
      if (tls != null && stored.isPresent()) {
        Instant now = subject.now().truncatedTo(ChronoUnit.SECONDS);
        Certificates renewed =
            stored.get().renewed(tls, givenAuthority(subject.kube(), tls, now), now);
        if (!renewed.equals(stored.get())) {
          store(subject, renewed, live);
        }
      }
      return;
    }
    Optional<Certificates> next = certificates;
    try {
      next = tls == null ? next : Optional.of(due(subject, record, tls));
    } finally {
      next.ifPresent(wanted -> store(subject, wanted, live));
    }
  }

  private Certificates due(Subject subject, ClusterRecord record, Tls tls) {
    Instant now = subject.now().truncatedTo(ChronoUnit.SECONDS);
    String stamp = certificates.map(Certificates::stamp).orElse("");
    boolean rolledOut =
        subject.inventory().pods().values().stream()
            .allMatch(
                pod ->
                    record
                        .revisionOf(pod)
                        .map(Revision::tls)
                        .filter(held -> held.certificates().equals(stamp))
                        .isPresent());
    int members =
        record.ledger().seats().stream()
            .mapToInt(seat -> seat.id().value())
            .reduce(subject.resource().getSpec().replicas(), Math::max);
    Optional<Pair> given = givenAuthority(subject.kube(), tls, now);
    return Certificates.after(
        certificates, tls, given, record.site(subject.names()), members, rolledOut, now);
  }

  private static Optional<Pair> givenAuthority(Kube kube, Tls tls, Instant now) {
    return Optional.ofNullable(tls.caSecretRef())
        .map(source -> authority(kube, source.name(), now));
  }

  private static Pair authority(Kube kube, String name, Instant now) {
    String field = "spec.tls.caSecretRef";
    try {
      return Signing.given(Secrets.named(kube, field, name), now);
    } catch (IllegalArgumentException e) {
      throw Secrets.unusable(field, name, String.valueOf(e.getMessage()));
    }
  }

  private void store(Subject subject, Certificates wanted, Optional<Secret> live) {
    List<PersistentVolumeClaim> claims =
        subject.inventory().allClaims().stream()
            .filter(claim -> !claim.isMarkedForDeletion())
            .toList();
    ObjectMeta meta = Secrets.ofClaims(subject.names(), subject.names().certificates(), claims);
    if (live.isEmpty()) {
      subject.kube().create(wanted.secret(meta));
    } else if (!Certificates.in(live.get()).equals(wanted)
        || !live.get().getData().keySet().containsAll(Certificates.MOUNTED)
        || !live.get().getMetadata().getOwnerReferences().equals(meta.getOwnerReferences())) {
      subject
          .kube()
          .update(
              wanted.secret(
                  live.get()
                      .getMetadata()
                      .edit()
                      .withOwnerReferences(meta.getOwnerReferences())
                      .build()));
    }
    certificates = Optional.of(wanted);
  }
}
