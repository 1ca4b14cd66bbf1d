package dev.elected.cluster.migration;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.Tls;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.OldCluster;
import dev.elected.cluster.resources.UserSecrets;
import dev.elected.engine.MemberClient;
import dev.elected.kube.Kube;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.OwnedObjects;
import dev.elected.quorum.Action;
import dev.elected.quorum.Observation;
import dev.elected.quorum.SourceState;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.PodState;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The part of one pass that is about the old cluster. It does nothing where there never was one.
 */
public final class MigrationPass {
  private final ClusterSnapshot snapshot;
  private final OwnedObjects objects;
  private final Kube kube;
  private final SourcePolicies policies;
  private final Optional<SourceObjects> source;
  private ClusterRecord record;
  private OldCluster old = OldCluster.NONE;

  public MigrationPass(
      ClusterSnapshot snapshot, ClusterRecord record, OwnedObjects objects, OperatorConfig config) {
    this.snapshot = snapshot;
    this.record = record;
    this.objects = objects;
    this.kube = objects.kube();
    this.policies = new SourcePolicies(snapshot, objects, config);
    this.source =
        record
            .migrateFrom(snapshot.spec())
            .map(from -> SourceObjects.read(kube, from, record.ledger()));
  }

  private Optional<Migration> committed() {
    return record.ledger().migration().filter(Migration::isCommitted);
  }

  /** While nobody named it, someone may have brought the old cluster back to use it. */
  private boolean sourceIsRevived() {
    return committed()
            .filter(migration -> !migration.ownerUid().equals(snapshot.owner().uid()))
            .isPresent()
        && source
            .filter(named -> named.set().isPresent() && !new Fence(kube, named).wasRaised())
            .isPresent();
  }

  /** With the old members as they are now. */
  public ClusterRecord record() {
    return record;
  }

  public OldCluster oldCluster() {
    return old;
  }

  private boolean mayBeGivenUp() {
    return source.isPresent()
        && committed().isEmpty()
        && !new Fence(kube, source.get()).wasRaised();
  }

  /** Returns whether that changed the resource, which ends the pass. */
  public boolean updateFinalizer() {
    return !snapshot.resource().isMarkedForDeletion()
        && new Withdrawal(snapshot, objects).setFinalizer(mayBeGivenUp());
  }

  /** Throws a {@link Refusal} only while the old cluster has never passed its check. */
  public void observe(SourceWatch watch, ClusterKeys keys) {
    if (source.isEmpty() || sourceIsRevived()) {
      setOwner("");
      old = old.withState(SourceState.NONE.withFenced(source.isEmpty()));
      return;
    }
    setOwner(snapshot.owner().uid());
    Optional<Step> objection = Optional.empty();
    boolean committed = committed().isPresent();
    try {
      if (!committed || record.ledger().isMigrating()) {
        reach(watch);
      }
      if (!committed && !snapshot.resource().isMarkedForDeletion()) {
        check(watch, keys, source.get());
      }
    } catch (Refusal refusal) {
      if (record.ledger().migration().isEmpty() && !snapshot.resource().isMarkedForDeletion()) {
        throw refusal;
      }
      objection = Optional.of(Step.waitFor(refusal.reason(), "%s", refusal.message()));
    }
    Map<MemberId, Pod> pods = new TreeMap<>();
    record.ledger().migration().stream()
        .flatMap(migration -> migration.oldMembers().stream())
        .filter(member -> record.ledger().oldMember(member.id()).isPresent())
        .filter(member -> source.get().pods().containsKey(member.podName()))
        .forEach(member -> pods.put(member.id(), source.get().pods().get(member.podName())));
    Map<MemberId, PodState> states = new TreeMap<>();
    pods.forEach(
        (id, pod) ->
            states.put(id, new OldPodControl(pod).state(snapshot.engine(), snapshot.now())));
    old = old.withPodStates(states).withPods(pods).withState(state(source.get(), pods, objection));
  }

  private void setOwner(String uid) {
    Ledger ledger = record.ledger();
    record =
        record.with(ledger.withMigration(ledger.migration().map(known -> known.withOwnerUid(uid))));
  }

  private void reach(SourceWatch watch) {
    Tls tls =
        record
            .acceptedSpec()
            .map(ClusterSpec::tls)
            .filter(unused -> snapshot.spec().tls() == null)
            .orElse(snapshot.spec().tls());
    old = old.withCertificates(watch.certificates(kube, tls, snapshot.now()));
    old = old.withLogin(UserSecrets.oldLogin(kube, snapshot, record));
  }

  private void check(SourceWatch watch, ClusterKeys keys, SourceObjects named) {
    if (keys.refusal().isPresent()) {
      throw keys.refusal().get();
    }
    if (!snapshot.spec().paused()) {
      policies.openOldMembers(named);
      new SecretCopies(snapshot.names(), objects).apply(named.from());
    }
    record = watch.follow(new SourceCheck(snapshot, record, named, old), keys.root(), kube);
  }

  private SourceState state(
      SourceObjects named, Map<MemberId, Pod> pods, Optional<Step> objection) {
    Function<Predicate<OldPodControl>, Set<MemberId>> whose =
        test ->
            pods.entrySet().stream()
                .filter(pod -> test.test(new OldPodControl(pod.getValue())))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    Optional<KeptServices> services =
        committed()
            .map(
                migration ->
                    new KeptServices(snapshot, objects, record.ledger(), migration, source));
    return new SourceState(
        objection,
        new Fence(kube, named).isInForce(),
        whose.apply(OldPodControl::isHeld),
        whose.apply(OldPodControl::isDiskless),
        services.filter(KeptServices::namesAreSettled).isPresent(),
        pods.isEmpty()
            && named.set().stream().allMatch(SourceObjects::isEmpty)
            && services.filter(KeptServices::areInForce).isPresent());
  }

  /** For a resource that is being deleted. Throws {@link NotYet} until it may go. */
  public void withdraw(Observation seen, Function<MemberId, MemberClient> clients) {
    var withdrawal = new Withdrawal(snapshot, objects);
    if (mayBeGivenUp()) {
      withdrawal.run(source.orElseThrow(), seen, clients);
      policies.closeOldMembers();
    }
    withdrawal.setFinalizer(false);
  }

  /** Makes the old cluster's objects match a ledger that is stored already. */
  public void apply(Ledger ledger, ClusterSpec spec, Observation seen) {
    if (sourceIsRevived()) {
      throw Refusal.source(
          "This cluster took over from the StatefulSet %s, which may since have run again as a cluster of its own. It is left alone; delete it, or remove spec.migrateFrom."
              .formatted(source.orElseThrow().name()));
    }
    Optional<SourceObjects> named =
        source.filter(unused -> ledger.migration().filter(Migration::isCommitted).isPresent());
    // Old members that have added themselves back have votes, and go one at a time. A stopped pod
    // keeps its address for as long as a DNS cache may.
    named.ifPresent(
        found ->
            new Fence(kube, found)
                .raise(seen.withLedger(ledger).noOldMemberVotes() && seen.source().namesSettled()));
    if (ledger.isMigrating()) {
      named.ifPresent(policies::openOldMembers);
    } else {
      policies.closeOldMembers();
    }
    route(ledger, spec);
  }

  /** Keeps the old names working, which goes on in a pause. */
  public void route(Ledger ledger, ClusterSpec spec) {
    // After a restore, only the Services know of it.
    Optional<Migration> migration =
        ledger
            .migration()
            .or(() -> KeptServices.migrationIn(snapshot, objects))
            .filter(Migration::isCommitted);
    var copies = new ServiceCopies(snapshot.names(), objects);
    if (migration.isEmpty() || sourceIsRevived() || source.filter(copies::restore).isPresent()) {
      return;
    }
    policies.admitOldClients(spec, migration.get(), source);
    List<Service> kept =
        new KeptServices(snapshot, objects, ledger, migration.get(), source).apply();
    source.ifPresentOrElse(unused -> copies.store(kept), copies::delete);
  }

  /** Stops an old member's pod, or lets it start, if it is still the pod that was planned on. */
  public void perform(Action action) {
    Optional.ofNullable(old.pods().get(action.member()))
        .ifPresent(pod -> new OldPodControl(pod).perform(action, kube, snapshot.now()));
  }
}
