package dev.elected.cluster.resources;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.Tls;
import dev.elected.certificates.CertifiedKey;
import dev.elected.certificates.UserCertificates;
import dev.elected.cluster.model.Certificates;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.LoginCertificate;
import dev.elected.cluster.model.Passwords;
import dev.elected.cluster.model.Revision;
import dev.elected.kube.Kube;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.OwnedObjects;
import dev.elected.kube.Owner;
import dev.elected.kube.Secrets;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MigrationStage;
import dev.elected.quorum.ledger.TlsPhase;
import dev.elected.quorum.member.MemberRange;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Reads, makes and renews a cluster's {@link ClusterKeys}. The generated ones belong to the claims,
 * so they last as long as the data does. It remembers them, so a Secret that is deleted comes back.
 */
public final class Credentials {

  private final OwnedObjects objects;
  private final Kube kube;
  private String password = "";
  private final RootSecret root;
  private final String domain;
  private Optional<CertifiedKey> givenAuthority = Optional.empty();
  private Optional<LoginCertificate> login = Optional.empty();
  private Optional<Certificates> certificates = Optional.empty();

  public Credentials(OwnedObjects objects, String domain) {
    this.domain = domain;
    this.root = new RootSecret(objects.kube());
    this.objects = objects;
    this.kube = objects.kube();
  }

  /** What the operator needs in order to reach the members. It writes nothing but root's Secret. */
  public ClusterKeys read(ClusterSnapshot snapshot, ClusterRecord record) {
    List<Refusal> refusals = new ArrayList<>();
    attempt(refusals, () -> readGenerated(snapshot));
    attempt(refusals, () -> root.refresh(snapshot, record));
    if (certificates.isEmpty() && !record.ledger().tlsPhase().equals(TlsPhase.PLAIN)) {
      String name = snapshot.names().certificates();
      attempt(
          refusals, () -> certificates = objects.find(Secret.class, name).map(Certificates::in));
    }
    return keys(snapshot, record, refusals);
  }

  /** Stores the certificates that are due, and returns the keys with them. */
  public ClusterKeys renew(ClusterSnapshot snapshot, ClusterRecord record, ClusterKeys read) {
    List<Refusal> refusals = new ArrayList<>(read.refusal().stream().toList());
    attempt(refusals, () -> renewCertificates(snapshot, record));
    return keys(snapshot, record, refusals);
  }

  private ClusterKeys keys(ClusterSnapshot snapshot, ClusterRecord record, List<Refusal> refusals) {
    return new ClusterKeys(
        password,
        root.login(snapshot, record),
        login,
        certificates,
        certificates.map(own -> UserCertificates.in(own.clients(), givenAuthority)),
        refusals.stream().findFirst());
  }

  public RootSecret root() {
    return root;
  }

  private static void attempt(List<Refusal> refusals, Runnable part) {
    try {
      part.run();
    } catch (Refusal refusal) {
      refusals.add(refusal);
    } catch (KubernetesClientException failure) {
      if (KubeErrors.raced(failure)) {
        throw failure;
      }
      refusals.add(
          new Refusal(
              Reason.RETRYING,
              "A Secret cannot be read or stored: " + KubeErrors.causeOf(failure)));
    }
  }

  /**
   * New ones are stored with the other objects. They make a new revision, and so reach the members.
   */
  private void readGenerated(ClusterSnapshot snapshot) {
    if (!LoginCertificate.isNeeded(snapshot.engine())) {
      return;
    }
    Map<String, String> stored =
        objects
            .find(Secret.class, snapshot.names().credentials())
            .map(Secrets::text)
            .orElse(Map.of());
    login =
        LoginCertificate.in(stored)
            .filter(found -> found.isFor(snapshot.names().namespace()))
            .or(() -> login)
            .or(
                () ->
                    Optional.of(
                        LoginCertificate.issue(snapshot.names().namespace(), snapshot.now())));
    password = stored.getOrDefault(Passwords.KEY, password);
    if (password.isEmpty()) {
      password = Passwords.generate();
    }
  }

  static Secret secret(
      ClusterSnapshot snapshot, ClusterKeys keys, List<PersistentVolumeClaim> claims) {
    Map<String, String> content = new TreeMap<>(snapshot.engine().verifiers(keys.password()));
    keys.login().ifPresent(own -> content.putAll(own.files()));
    if (!keys.password().isEmpty()) {
      content.put(Passwords.KEY, keys.password());
    }
    return Secrets.of(
        ownedByClaims(snapshot.names(), snapshot.names().credentials(), claims), content);
  }

  /** New keys are stored, with a version check, before any revision is named after them. */
  private void renewCertificates(ClusterSnapshot snapshot, ClusterRecord record) {
    ClusterSpec spec = snapshot.spec();
    Tls tls =
        spec.tls() != null ? spec.tls() : record.acceptedSpec().map(ClusterSpec::tls).orElse(null);
    if (tls == null && (spec.auth() != null || record.authenticatesMembers())) {
      tls = Tls.BETWEEN_MEMBERS;
    }
    if (tls == null && record.ledger().tlsPhase().equals(TlsPhase.PLAIN)) {
      certificates = Optional.empty();
      return;
    }
    Optional<Secret> live = kube.get(Secret.class, snapshot.names().certificates());
    live.ifPresent(snapshot.owner()::requireOwns);
    Optional<Certificates> stored = live.map(Certificates::in);
    // With no pod to hold the old keys, deleting the Secret is how a person gets new ones at once.
    certificates =
        stored.or(() -> certificates.filter(unused -> !snapshot.inventory().pods().isEmpty()));
    if (spec.paused()) {
      // A pause may well outlast a certificate.
      if (tls != null && stored.isPresent()) {
        Instant now = snapshot.now().truncatedTo(ChronoUnit.SECONDS);
        givenAuthority = UserSecrets.authority(kube, tls, now);
        Certificates renewed = stored.get().renewed(tls, givenAuthority, now);
        if (!renewed.equals(stored.get())) {
          store(snapshot, renewed, live);
        }
      }
      return;
    }
    Optional<Certificates> next = certificates;
    try {
      next = tls == null ? next : Optional.of(due(snapshot, record, tls));
    } finally {
      next.ifPresent(wanted -> store(snapshot, wanted, live));
    }
  }

  private Certificates due(ClusterSnapshot snapshot, ClusterRecord record, Tls tls) {
    Instant now = snapshot.now().truncatedTo(ChronoUnit.SECONDS);
    String stamp = certificates.map(Certificates::stamp).orElse("");
    boolean rolledOut =
        snapshot.pods().stream()
            .map(
                pod ->
                    record.revisionOf(pod).map(Revision::tls).map(Revision.Secured::certificates))
            .allMatch(Optional.of(stamp)::equals);
    MemberRange members =
        ClusterRecord.membersOf(snapshot.spec())
            .spanning(record.ledger().ids(MemberState::runsHere));
    givenAuthority = UserSecrets.authority(kube, tls, now);
    return Certificates.after(
        certificates,
        tls,
        givenAuthority,
        givenAuthority.filter(
            unused ->
                record
                        .ledger()
                        .migration()
                        .filter(known -> known.stage() != MigrationStage.COMPLETE)
                        .isPresent()
                    && record.ledger().tlsPhase().equals(TlsPhase.SECURE)),
        record.addresses(snapshot.names()),
        domain,
        members,
        rolledOut,
        now);
  }

  private void store(ClusterSnapshot snapshot, Certificates wanted, Optional<Secret> live) {
    ObjectMeta meta = ownedByClaims(snapshot, snapshot.names().certificates());
    if (live.isEmpty()) {
      kube.create(wanted.secret(meta));
    } else if (!Certificates.in(live.get()).equals(wanted)
        || !live.get().getData().keySet().containsAll(Certificates.MOUNTED)
        || !live.get().getMetadata().getOwnerReferences().equals(meta.getOwnerReferences())) {
      ObjectMeta kept = live.get().getMetadata();
      kube.update(
          wanted.secret(kept.edit().withOwnerReferences(meta.getOwnerReferences()).build()));
    }
    certificates = Optional.of(wanted);
  }

  static ObjectMeta ownedByClaims(ClusterSnapshot snapshot, String name) {
    return ownedByClaims(
        snapshot.names(),
        name,
        snapshot.inventory().allClaims().stream()
            .filter(claim -> !claim.isMarkedForDeletion())
            .toList());
  }

  /**
   * For a Secret that must last as long as the data does. Until there are claims, the resource has
   * it.
   */
  private static ObjectMeta ownedByClaims(
      ClusterNames names, String name, List<PersistentVolumeClaim> claims) {
    ObjectMeta meta = names.owner().meta(name);
    if (!claims.isEmpty()) {
      meta.setOwnerReferences(claims.stream().map(Owner::referenceTo).toList());
    }
    return meta;
  }
}
