package dev.elected.cluster.validate;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.backup.CronSchedule;
import dev.elected.cluster.model.BareFields;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterRecord.Accepted;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.model.Revision;
import dev.elected.cluster.resources.NetworkPolicies;
import dev.elected.cluster.resources.PodAdmission;
import dev.elected.engine.Engine;
import dev.elected.engine.Release;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.all.Engines;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.KubeReader;
import dev.elected.kube.NotYet;
import dev.elected.quorum.Observation;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Rebootstrap;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;

/**
 * Accepts or refuses a spec before any member is touched. It judges against what is running and
 * never against the previous spec, so a revert is always accepted. The operator and {@code kubectl
 * elected plan} both run it.
 */
public record SpecValidator(
    ClusterSnapshot snapshot, String registry, ClusterKeys.Versions keys, KubeReader kube) {

  /** Throws the refusal only if there is no earlier spec to run on. */
  public EffectiveSpec validate(ClusterRecord stored, Observation seen) {
    return new MoveValidator(snapshot, kube).complete(acceptOrFallBack(stored, seen), seen);
  }

  private EffectiveSpec acceptOrFallBack(ClusterRecord stored, Observation seen) {
    ClusterRecord record = stored;
    try {
      record = followAdmission(record, seen);
      new RevisionSecurity(snapshot, keys).refuseToDropLoginsInUse(record, seen);
      return accept(record, seen);
    } catch (Refusal refusal) {
      return fallBack(record, record.accepted().orElseThrow(() -> refusal), refusal);
    } catch (KubernetesClientException failure) {
      // An admission webhook that is down must not stop repairs, nor freeze status.
      String cause = "The spec cannot be checked: " + KubeErrors.causeOf(failure);
      return fallBack(
          record,
          record.accepted().orElseThrow(() -> new NotYet(cause)),
          new Refusal(Reason.RETRYING, cause));
    }
  }

  private EffectiveSpec accept(ClusterRecord before, Observation seen) {
    BareFields.refuse(snapshot.resource());
    if (keys.refusal().isPresent()) {
      throw keys.refusal().get();
    }
    ClusterSpec spec = snapshot.spec();
    var security = new RevisionSecurity(snapshot, keys);
    ClusterRecord record =
        security.withMemberAuthentication(before, spec, plainRevision(spec, before));
    Revision revision = revisionOf(spec, record);
    snapshot.engine().checkRelease(Revision.releaseOf(spec), Release.parse(record.version()));
    String name = revision.name();
    Optional<Accepted> known =
        record
            .accepted()
            .filter(
                last -> last.generation() == snapshot.generation() && last.revision().equals(name));
    if (known.isPresent() && !known.get().rejection().isEmpty()) {
      throw Refusal.invalid(known.get().rejection());
    }
    Optional<Refusal> misread = new SettingsValidator(snapshot, record, kube).validate(revision);
    if (known.isEmpty()) {
      record = new StorageValidator(snapshot, kube).accept(record, spec.storage(), seen.dataSize());
      checkInFull(spec, record, revision);
      revision = new PlatformCheck(snapshot, record, kube).admitted(revision);
    }
    var accepted = known.orElse(new Accepted(snapshot.generation(), spec, revision.name(), ""));
    ClusterRecord next = record.with(revision).with(accepted);
    // Neither of these is a reason to hold the members up.
    Optional<Refusal> partial =
        misread.or(() -> Optional.ofNullable(spec.backup()).flatMap(CronSchedule::refusalOf));
    return new EffectiveSpec(
        next.withGoodRevisionOr(revision.name()), spec, revision.name(), partial);
  }

  private EffectiveSpec fallBack(ClusterRecord record, Accepted last, Refusal refusal) {
    if (last.rejection().isEmpty() && canStillRun(last.spec(), record)) {
      Revision revision = revisionOf(last.spec(), record);
      return new EffectiveSpec(
          record.with(revision).withGoodRevisionOr(revision.name()),
          last.spec(),
          revision.name(),
          Optional.of(refusal));
    }
    return new EffectiveSpec(
        record, last.spec(), record.ledger().goodRevision(), Optional.of(refusal));
  }

  /**
   * A revert that was accepted in the middle of an upgrade is too late once the upgrade has ended.
   */
  private boolean canStillRun(ClusterSpec spec, ClusterRecord record) {
    try {
      snapshot.engine().checkRelease(Revision.releaseOf(spec), Release.parse(record.version()));
      return true;
    } catch (Refusal tooLate) {
      return false;
    }
  }

  private Revision revisionOf(ClusterSpec spec, ClusterRecord record) {
    return new RevisionSecurity(snapshot, keys).secure(plainRevision(spec, record), spec, record);
  }

  private Revision plainRevision(ClusterSpec spec, ClusterRecord record) {
    return keepingChoices(
        Revision.of(spec, snapshot.engine(), registry, record.restartToken(), keys.password()),
        spec,
        record);
  }

  /**
   * What the operator once chose stays, so that no member restarts for it: who picks the user, the
   * log disk in its name, and a default image that has served, whose tag lacks the suffix that it
   * has now.
   */
  static Revision keepingChoices(Revision fresh, ClusterSpec spec, ClusterRecord record) {
    Revision named =
        record
            .goodRevision()
            .or(() -> record.revisions().values().stream().findFirst())
            .map(good -> fresh.withLogDisk(good.logDisk()))
            .orElse(fresh);
    Revision revision =
        record.revisions().values().stream().anyMatch(Revision::hasPlatformUser)
            ? named.withPlatformUser(true)
            : named;
    return record.revisions().values().stream()
        .map(Revision::image)
        .filter(
            served -> requireNonNullElse(spec.image(), "").isEmpty() && !record.version().isEmpty())
        .filter(served -> fresh.image().startsWith(served + "-"))
        .findFirst()
        .map(revision::withImage)
        .orElse(revision);
  }

  private void checkInFull(ClusterSpec spec, ClusterRecord record, Revision revision) {
    MigrationRules.check(spec, record);
    Engine engine = snapshot.engine();
    if (spec.preferredLeaderID() != null && !engine.capabilities().handsOver()) {
      throw Refusal.invalid(
          "spec.preferredLeaderID is set, and %s cannot name its next leader. Remove it."
              .formatted(engine.name()));
    }
    if (spec.restoreFrom() != null
        && (record.ledger().founders() == 0 || record.ledger().rebootstrap().isPresent())) {
      Engines.data(engine.name()).checkRelease(Revision.releaseOf(spec));
    }
    new RevisionSecurity(snapshot, keys).refuseWhatHelmDropped(spec, record);

    ServerConfig serverConfig = revision.serverConfig(record.addresses(snapshot.names()));
    record
        .goodRevision()
        .filter(unused -> holdsData(record))
        .ifPresent(
            good -> engine.checkChange(good.serverConfig(serverConfig.addresses()), serverConfig));
    if (spec.auth() != null) {
      engine.loginProvider().orElseThrow().checkServer(serverConfig);
    }
    engine.files(serverConfig, Layout.of(record.ledger()));
    new MemberIds(snapshot, kube).check(spec, record, serverConfig);
    new MoveValidator(snapshot, kube).check(spec, record, serverConfig);
    NetworkPolicies.check(snapshot.names(), spec, kube);
  }

  private static boolean holdsData(ClusterRecord record) {
    return record
        .ledger()
        .rebootstrap()
        .map(work -> work.stage() != Rebootstrap.Stage.RESTORING)
        .orElse(!record.ledger().allFounding() || record.incarnation() > 1);
  }

  /** Gives up a revision whose pod Kubernetes turns down in a rollout, for as long as it does. */
  private ClusterRecord followAdmission(ClusterRecord record, Observation seen) {
    Accepted last = record.accepted().orElse(null);
    if (last == null || !record.revisions().containsKey(last.revision())) {
      return record;
    }
    var admission = new PodAdmission(snapshot, record, kube);
    Revision revision = record.revision(last.revision());
    if (!last.rejection().isEmpty()) {
      return admission.mayNowAdmit(revision, last.rejection())
          ? record.with(last.rejectedFor(""))
          : record;
    }
    return record
        .ledger()
        .restart()
        .filter(restart -> restart.revision().equals(last.revision()) && !restart.recreated())
        .filter(restart -> !restart.revision().equals(record.ledger().goodRevision()))
        .filter(restart -> seen.member(restart.member()).podRefused())
        .flatMap(restart -> admission.rejectionOf(revision))
        .map(
            cause -> record.with(last.rejectedFor(cause + " It is tried again once that changes.")))
        .orElse(record);
  }
}
