package dev.elected.quorum.simulation;

import dev.elected.quorum.Action;
import dev.elected.quorum.Integrity;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.TlsPhase;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.simulation.Kubernetes.Pod;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The design's rules, judged on the model's own state and never on the planner's view of it. They
 * apply to a pass during which nothing else happened, since no plan can allow for a later fault.
 * The rules that hold whatever happens are in the models themselves.
 */
record Rules(Kubernetes kube, Consensus engine) {

  /** Whether all that could be known of this server says that it is a sound follower or leader. */
  private boolean sound(Server server) {
    if (server == null) {
      return false;
    }
    Pod pod = kube.pods.get(server.id);
    Server leader = claimant();
    if (leader == null
        || pod == null
        || pod.server != server
        || pod.terminating()
        || server.silent()
        || server.leader == null) {
      return false;
    }
    Config held = server.data.applied;
    boolean follows =
        engine.model.raft()
            ? server.leader.data == leader.data
                && server.data.term == leader.data.term
                && leader.data.index - server.data.index < 5000
            : (server.leader == server) == (server == leader);
    boolean silentOnConfig =
        engine.model == Model.ETCD && held != null && !held.hasVoter(server) && server != leader;
    return follows
        && held != null
        && (silentOnConfig
            || (engine.model.versioned()
                ? held.equals(leader.data.applied)
                : held.peers().equals(leader.data.applied.peers())));
  }

  /** The newest leader that can be seen, which may have been deposed and not know it. */
  private Server claimant() {
    return engine.running.stream()
        .filter(server -> server.leader == server && !server.silent())
        .max(Comparator.comparingLong(server -> server.data.term))
        .orElse(null);
  }

  private List<Server> sound() {
    return engine.running.stream().filter(this::sound).toList();
  }

  /** What a comparison of the data of the voters that answer would show. */
  Integrity integrity() {
    Config config = engine.committed;
    Collection<List<Server>> groups =
        engine.running.stream()
            .filter(server -> !server.silent() && config.hasVoter(server))
            .collect(Collectors.groupingBy(server -> server.data.hash))
            .values();
    if (groups.size() < 2) {
      return Integrity.UNKNOWN;
    }
    return groups.stream().noneMatch(config::hasMajorityIn)
        ? new Integrity(Integrity.State.DISPUTED, Set.of())
        : new Integrity(
            Integrity.State.DAMAGED,
            groups.stream()
                .filter(group -> !config.hasMajorityIn(group))
                .flatMap(List::stream)
                .map(server -> server.id)
                .collect(Collectors.toSet()));
  }

  void checkPublished(MemberId published) {
    Server leader = kube.pods.get(published).server;
    List<Server> following =
        engine.running.stream()
            .filter(
                server ->
                    server.leader != null
                        && (server.leader.data == leader.data
                            || (!engine.model.raft() && server.leader != server)))
            .toList();
    Violation.unless(
        leader.data.applied.hasMajorityIn(following), "status names a leader that no quorum backs");
  }

  void checkRecord(Ledger before, Ledger after) {
    for (MemberState state : after.members()) {
      MemberState.Phase was = before.stateOf(state.id()).map(MemberState::phase).orElse(null);
      if (state.phase() == MemberState.Phase.ADDING && was == null) {
        requireAgreement();
        Violation.unless(after.ids(MemberState::joins).size() == 1, "two members join at once");
      }
      if (state.phase() == MemberState.Phase.LEAVING
          && was == MemberState.Phase.VOTING
          && !state.markedForReplacement()) {
        Kubernetes.Claim claim = kube.claims.get(state.id());
        Violation.unless(
            claim == null
                || claim.deleted
                || claim.data == null
                || !integrity().is(Integrity.State.DISPUTED),
            "a disk is given up that may be the right one");
      }
      if (state.phase() == MemberState.Phase.RETIRED
          && was != MemberState.Phase.RETIRED
          && before.rebootstrap().isEmpty()) {
        Violation.unless(
            claimant().data.applied.hasMajorityIn(sound()),
            "a disk is given up on the word of a minority");
      }
    }
    checkWiring(before.tlsPhase(), after.tlsPhase());
    boolean anotherRestart =
        before.restart().isPresent()
            && after.restart().isPresent()
            && !before.restart().get().member().equals(after.restart().get().member());
    Violation.unless(!anotherRestart, "a restart begins before the last one has ended");
  }

  /** No voter that is sound is given up for a move unless as many as the spec asks for stay so. */
  void checkReadyVoters(Ledger before, Ledger after, MemberRange wanted) {
    boolean shrinks =
        before.ids(state -> state.votes() && !state.standsIn()).size() > wanted.size();
    for (MemberState state : before.members()) {
      MemberId id = state.id();
      boolean leaves =
          state.votes()
              && after
                  .stateOf(id)
                  .filter(next -> next.phase() == MemberState.Phase.LEAVING)
                  .isPresent();
      if (!leaves
          || shrinks
          || !(wanted.includes(id) || state.standsIn())
          || after.replacementOf(id).filter(asked -> !asked.withSpare()).isPresent()
          || !integrity().is(Integrity.State.UNKNOWN)) {
        continue;
      }
      List<MemberId> ready =
          sound().stream()
              .filter(
                  server ->
                      claimant().data.applied.hasVoter(server)
                          && kube.ready(kube.pods.get(server.id)))
              .map(server -> server.id)
              .toList();
      Violation.unless(
          !ready.contains(id) || ready.size() > wanted.size(),
          "the ready voters fall below spec.replicas");
    }
  }

  /** Going on, as against turning back, leaves behind the step before the last. */
  private void checkWiring(TlsPhase before, TlsPhase after) {
    if (after.step() == before.step()
        || (after.step() == before.from() && before.underWay())
        || kube.ledger.founders() == 0) {
      return;
    }
    Violation.unless(
        kube.pods.values().stream()
            .filter(pod -> pod.server != null && claimant().data.applied.lists(pod.server))
            .allMatch(pod -> World.levelOf(pod.revision) == before.level()),
        "a member is left on a level that its peers cannot reach");
    Config config = claimant().data.applied;
    Violation.unless(
        config.peers().keySet().stream().allMatch(id -> config.routes().get(id) == before.route()),
        "a member is left with an address that it will not serve");
  }

  void checkAction(Action action) {
    if (action instanceof Action.Add) {
      requireAgreement();
    } else if (action instanceof Action.Promote promote) {
      requireAgreement();
      Violation.unless(
          sound(kube.pods.get(promote.member()).server),
          "a member gets its vote before it has caught up");
      Violation.unless(
          kube.files.boots().get(promote.member()) == Layout.Boot.RESUME,
          "a voter could start blank");
    } else if (action instanceof Action.Remove remove) {
      Config config = claimant().data.applied;
      Violation.unless(
          config.hasMajorityIn(sound()) && config.without(remove.member()).hasMajorityIn(sound()),
          "a removal risks the quorum");
      Violation.unless(
          !new Reports(engine).showsPending(claimant()),
          "a change starts while another is pending");
      requireHandOver(remove.member());
    } else if (action instanceof Action.HandOver) {
      Violation.unless(
          !integrity().damaged().contains(action.member()), "a damaged member is made the leader");
    } else if (action instanceof Action.DeletePod delete) {
      checkStop(kube.pods.get(delete.member()));
    } else if (action instanceof Action.Defragment chore) {
      checkStop(kube.pods.get(chore.member()));
    } else if (action instanceof Action.DeleteClaims delete) {
      Kubernetes.Claim claim = kube.claims.get(delete.member());
      Violation.unless(
          engine.running.stream().noneMatch(server -> server.data == claim.data && !server.hidden),
          "a disk is deleted under its server");
    }
  }

  boolean mostDisksAreSeenBlank() {
    return claimant() == null
        && kube.pods.values().stream()
                .filter(
                    other ->
                        other.fault != null && other.fault.kind() == PodState.FaultKind.BLANK_DISK)
                .filter(
                    other -> kube.ledger.stateOf(other.id).filter(MemberState::votes).isPresent())
                .count()
            > kube.ledger.members().size() / 2;
  }

  private void checkStop(Pod pod) {
    Violation.unless(!mostDisksAreSeenBlank(), "a pod is deleted while most disks are gone");
    if (claimant() == null && pod.server != null && engine.committed.voters() > 2) {
      checkUnobservedStop(pod);
    }
    if (pod.server == null || !sound(pod.server) || !claimant().data.applied.hasVoter(pod.server)) {
      return;
    }
    Config config = claimant().data.applied;
    List<Server> others = sound().stream().filter(server -> server != pod.server).toList();
    Violation.unless(
        config.voters() <= 2 || !config.hasMajorityIn(sound()) || config.hasMajorityIn(others),
        "a restart costs the quorum");
    requireHandOver(pod.id);
  }

  private void checkUnobservedStop(Pod pod) {
    List<Server> serving =
        kube.pods.values().stream()
            .filter(other -> !other.terminating())
            .filter(
                other ->
                    kube.ready(other)
                        || (other.server != null
                            && other.server.leader != null
                            && !other.server.silent()))
            .map(other -> other.server)
            .toList();
    boolean readinessIsTrue =
        serving.stream().allMatch(server -> server != null && server.leader != null);
    Violation.unless(
        !readinessIsTrue
            || !engine.committed.hasMajorityIn(serving)
            || engine.committed.hasMajorityIn(
                serving.stream().filter(server -> server != pod.server).toList()),
        "a restart costs a quorum that the operator cannot see");
  }

  private void requireHandOver(MemberId target) {
    Server leader = claimant();
    boolean possible =
        sound().stream()
            .anyMatch(
                server ->
                    server != leader
                        && !server.refusesLeadership
                        && !integrity().damaged().contains(server.id)
                        && leader.data.applied.hasVoter(server)
                        && kube.ledger.stateOf(server.id).filter(MemberState::votes).isPresent());
    Violation.unless(
        !(engine.model.capabilities.handsOver()
            && !leader.mute
            && leader.id.equals(target)
            && possible),
        "the leader stops without handing over");
  }

  private void requireAgreement() {
    Server leader = claimant();
    Config config = leader.data.applied;
    Violation.unless(
        sound().stream().filter(config::hasVoter).count() == config.voters()
            && !new Reports(engine).showsPending(leader),
        "a member is added while the voters disagree");
  }

  /** A drain obeys the budget alone, so the budget must keep a quorum among the Ready pods. */
  void checkEviction(Pod evicted) {
    List<Server> staying =
        kube.pods.values().stream()
            .filter(pod -> pod != evicted && kube.ready(pod) && !pod.terminating())
            .map(pod -> pod.server)
            .toList();
    boolean readinessIsTrue =
        staying.stream().allMatch(server -> server != null && !server.data.outlived);
    Violation.unless(
        !readinessIsTrue
            || kube.statefulSet.pods().size() == 0
            || engine.committed.hasMajorityIn(staying),
        "a drain costs the quorum");
  }
}
