package dev.elected.quorum.migration;

import static dev.elected.quorum.migration.Servers.check;

import dev.elected.api.Reason;
import dev.elected.engine.all.Engines;
import dev.elected.quorum.Action;
import dev.elected.quorum.DesiredState;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.MigrationStage;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import dev.elected.quorum.migration.Node.Pod;
import dev.elected.quorum.plan.Planner;
import dev.elected.quorum.progress.DowntimeTracker;
import dev.elected.quorum.progress.FailureTracker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * One migration under the real planner, from a seed. For a while the operator dies at any step,
 * members crash and lose their pods, and Helm scales the old StatefulSet and runs its hook.
 */
final class MigrationHistory {
  static final String REVISION = "r1";
  private static final int FIRST_ID = 11;
  private static final int STORM_SECONDS = 120;
  private static final int LONGEST_SECONDS = 900;

  final List<String> diary = new ArrayList<>();
  final Platform platform;

  private final Random random;
  private final boolean etcd;
  private final int size;
  private final Planner planner;
  private final Servers servers;
  private DowntimeTracker downtimes = new DowntimeTracker();
  private FailureTracker failures = new FailureTracker();
  private Ledger ledger;
  private long lastTerm;
  private long operatorBackAt;
  private int evenFor;
  private Reason lastReason;

  MigrationHistory(long seed, boolean etcd, int oldSize, int size) {
    this.random = new Random(seed * 1_000_003);
    this.etcd = etcd;
    this.size = size;
    planner = new Planner(Engines.named(etcd ? "etcd" : "zookeeper").capabilities());
    platform = new Platform(etcd, oldSize, random);
    servers = platform.servers;
    List<OldMember> old =
        new MemberRange(MemberId.LOWEST, oldSize)
            .ids().stream().map(id -> new OldMember(id, "old-" + id, "", "", "")).toList();
    ledger =
        Ledger.UNFOUNDED
            .withFirstId(new MemberId(FIRST_ID))
            .withFounders(1)
            .withGoodRevision(REVISION)
            .withMembers(
                old.stream()
                    .map(
                        one ->
                            MemberState.of(
                                one.id(), MemberState.Type.EXTERNAL, MemberState.Phase.VOTING))
                    .toList())
            .withMigration(
                Optional.of(
                    new Migration(
                        MigrationStage.CHECKING, "old", "", old, List.of(), List.of(), true)));
  }

  /**
   * Throws an IllegalStateException at a broken rule.
   *
   * @param view what the planner is told, for tests of the simulation itself
   */
  void run(boolean stormy, UnaryOperator<Observation> view) {
    platform.leavesOnStop = stormy && etcd && platform.oldSize > 1 && random.nextInt(3) == 0;
    long cutOverAt = random.nextInt(40);
    long calmAt = stormy ? STORM_SECONDS : 0;
    while (platform.now < LONGEST_SECONDS) {
      if (platform.now < calmAt && random.nextInt(10) == 0) {
        strike();
      }
      platform.tick();
      Step step = null;
      for (int passes = 0; passes < 2 && platform.now >= operatorBackAt; passes++) {
        step = pass(platform.now >= cutOverAt, platform.now < calmAt, view);
      }
      checkVotes(stormy);
      if (step != null && step.reason() == Reason.SETTLED && platform.now > calmAt) {
        return;
      }
    }
    check(false, "it does not complete");
  }

  private void strike() {
    List<Node> all = List.copyOf(servers.nodes.values());
    Node node = all.get(random.nextInt(all.size()));
    int kind = random.nextInt(9);
    diary.add(platform.now + " fault " + kind + " on " + node.id);
    switch (kind) {
      case 0, 1 -> crash(node, 3);
      case 2 -> crash(node, 60);
      case 3 -> List.of(node, all.get(random.nextInt(all.size()))).forEach(one -> crash(one, 1));
      case 4, 5 -> platform.delete(node);
      case 6 -> platform.oldReplicas = platform.oldSize;
      case 7 -> servers.syncsNext = etcd ? null : node;
      default ->
          servers.leaders().stream()
              .filter(leader -> etcd && !node.old && leader.config.holds(node.id))
              .forEach(leader -> servers.change(leader, node.id, false, false));
    }
    servers.dropLeaders();
  }

  private void crash(Node node, int longest) {
    node.stop();
    node.downUntil = platform.now + 1 + random.nextInt(longest);
  }

  private Step pass(boolean cutOver, boolean mayDie, UnaryOperator<Observation> view) {
    long nanos = Duration.ofSeconds(platform.now).toNanos();
    var wanted = new MemberRange(new MemberId(FIRST_ID), size);
    Observation timed = downtimes.time(platform.observe(ledger, lastTerm), nanos);
    Observation seen = timed.withFailures(failures.follow(timed, wanted, false, nanos));
    lastTerm = Quorum.in(seen).map(Quorum::term).orElse(lastTerm);
    var desired =
        new DesiredState(
            wanted,
            Optional.of(new MemberId(FIRST_ID + size)),
            false,
            REVISION,
            false,
            Duration.ZERO,
            Optional.empty(),
            Optional.empty(),
            false,
            new DesiredState.TlsGoal(false, 0),
            Optional.empty(),
            DesiredState.Logins.OFF,
            cutOver);
    Step step = planner.next(desired, view.apply(seen));
    if (!step.reason().equals(lastReason) || !step.waits()) {
      diary.add(platform.now + " " + step.message());
    }
    lastReason = step.reason();
    ledger = step.ledger().orElse(ledger);
    if (!dies(mayDie && !step.waits())) {
      applyObjects(seen);
      step.action().filter(unused -> !dies(mayDie)).ifPresent(action -> perform(action, nanos));
    }
    return step;
  }

  private boolean dies(boolean may) {
    if (!may || random.nextInt(12) > 0) {
      return false;
    }
    operatorBackAt = platform.now + 1 + random.nextInt(15);
    downtimes = new DowntimeTracker();
    failures = new FailureTracker();
    diary.add(platform.now + " the operator dies");
    return true;
  }

  private void applyObjects(Observation seen) {
    platform.layout = Layout.of(ledger);
    if (ledger.migration().orElseThrow().isCommitted()) {
      platform.fenced = true;
      IntStream.rangeClosed(1, platform.oldSize).forEach(servers.unnamed::add);
      ledger.ids(MemberState::votes).forEach(id -> servers.unnamed.remove(id.value()));
      platform.oldReplicas = seen.with(ledger).noOldMemberVotes() ? 0 : platform.oldReplicas;
    }
  }

  private void perform(Action action, long nanos) {
    Node node = servers.node(action.member().value());
    boolean done = true;
    if (action instanceof Action.Add add) {
      done = change(add.quorum(), node, false, true);
    } else if (action instanceof Action.Promote promote) {
      check(ledger.migration().orElseThrow().isCommitted(), "a vote is given before the cut-over");
      done = change(promote.quorum(), node, true, false);
    } else if (action instanceof Action.Remove remove) {
      check(
          !node.old || node.pod == Pod.NONE || node.pod == Pod.HELD,
          "an old member is removed while it can start");
      done = change(remove.quorum(), node, false, false);
    } else if (action instanceof Action.Restate restate) {
      check(ledger.migration().orElseThrow().isCommitted(), "it restates before the cut-over");
      Node leader = servers.node(restate.quorum().leader().value());
      done = change(restate.quorum(), leader, true, false);
    } else if (action instanceof Action.HandOver move) {
      servers.lead(
          catchUp(node), servers.followersOf(servers.node(move.quorum().leader().value())));
    } else if (action instanceof Action.StopOldPod) {
      stop(node);
    } else if (action instanceof Action.ReleaseOldPod) {
      node.pod = node.pod == Pod.HELD ? Pod.PRESENT : node.pod;
    } else if (action instanceof Action.DeletePod) {
      platform.delete(node);
    } else if (action instanceof Action.DeleteClaims && node.pod != Pod.TERMINATING) {
      platform.delete(node);
      node.stop();
      node.wipe();
      node.claimUid = 0;
    }
    if (!done) {
      failures.failed(action, "refused", false, nanos);
    }
  }

  private static Node catchUp(Node node) {
    node.log = new ArrayList<>(node.leader.log);
    node.config = node.leader.config;
    return node;
  }

  private boolean change(Quorum quorum, Node node, boolean voter, boolean learner) {
    return servers.change(servers.node(quorum.leader().value()), node.id, voter, learner);
  }

  private void stop(Node node) {
    for (Node leader : servers.leaders()) {
      List<Node> rest =
          servers.followersOf(leader).stream()
              .filter(one -> !one.equals(node) && one.pod == Pod.PRESENT)
              .toList();
      check(
          !leader.equals(node.leader) || leader.config.isMajority(rest),
          "stopping an old member costs the quorum");
    }
    platform.delete(node);
  }

  /** With nothing amiss, the votes are split evenly only while an old member is taken out. */
  private void checkVotes(boolean stormy) {
    boolean even =
        servers.leaders().stream()
            .map(leader -> leader.config.voters())
            .anyMatch(
                voters -> voters.stream().filter(id -> id < FIRST_ID).count() * 2 == voters.size());
    evenFor = even ? evenFor + 1 : 0;
    check(stormy || evenFor < 25, "it rests with the votes split evenly");
  }
}
