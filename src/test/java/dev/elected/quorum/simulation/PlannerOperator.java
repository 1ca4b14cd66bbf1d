package dev.elected.quorum.simulation;

import dev.elected.quorum.Action;
import dev.elected.quorum.DesiredState;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.ledger.Rebootstrap;
import dev.elected.quorum.ledger.Replacement;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.Placement;
import dev.elected.quorum.plan.Checks;
import dev.elected.quorum.plan.Planner;
import dev.elected.quorum.progress.DowntimeTracker;
import dev.elected.quorum.progress.FailureTracker;
import dev.elected.quorum.simulation.Kubernetes.Claim;
import dev.elected.quorum.simulation.Kubernetes.Pod;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/**
 * Runs the real planner and the real order of effects, over a connection that fails in every way.
 */
final class PlannerOperator implements Operator {

  /** The pass ends here: the operator died, or a write failed or lost its reply. */
  private static final class Interrupted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Interrupted() {
      super(null, null, false, false);
    }
  }

  /** Writes that were sent and have not arrived, as from a frozen replica. */
  final Deque<Runnable> inFlight = new ArrayDeque<>();

  private final World world;
  private final Kubernetes kube;
  private final Rules rules;
  private final Checks checks;
  private final Planner planner;
  private DowntimeTracker downtimes = new DowntimeTracker();
  private FailureTracker failures = new FailureTracker();
  private Ledger previous = Ledger.UNFOUNDED;
  private Ledger observed;
  private boolean undisturbed;
  private boolean unreliable;
  private long lastTerm;
  private boolean led;

  PlannerOperator(World world, Checks checks) {
    this.world = world;
    this.kube = world.kube;
    this.rules = new Rules(kube, world.engine);
    this.checks = checks;
    this.planner = checks.planner(world.engine.model.capabilities);
  }

  /**
   * With {@code meanwhile}, reads may be stale, things happen between them, and writes may fail.
   */
  Step pass(Optional<Runnable> meanwhile) {
    unreliable = meanwhile.isPresent();
    undisturbed = !unreliable || !world.chance(4);
    Runnable gap = undisturbed ? () -> {} : meanwhile.get();
    Observation seen = observe(gap);
    DesiredState desired = world.desired(seen.ledger());
    Step step = planner.next(desired, seen);
    if (!step.waits()) {
      world.note(step);
    }
    Optional<Quorum> quorum = checks.quorum(seen);
    quorum.filter(unused -> undisturbed).map(Quorum::leader).ifPresent(rules::checkPublished);
    lastTerm = quorum.map(Quorum::term).orElse(lastTerm);
    led = quorum.isPresent();
    gap.run();
    try {
      take(step, desired, seen);
    } catch (Interrupted e) {
      world.note("the pass breaks off");
      if (world.chance(3)) {
        downtimes = new DowntimeTracker();
        failures = new FailureTracker();
      }
    }
    return step;
  }

  @Override
  public void askToReplace(Replacement asked) {
    store(asked.addTo(kube.ledger).withNextSequence());
  }

  @Override
  public void withdrawReplacements() {
    store(Replacement.withdrawAll(kube.ledger).withNextSequence());
  }

  @Override
  public void askToSwitchOver(Optional<MemberId> successor) {
    store(
        kube.ledger
            .withSwitchover(Optional.of(new Ledger.Switchover(world.engine.term, successor)))
            .withNextSequence());
  }

  /** Whenever the operator sees no quorum, though the members may only be out of its reach. */
  @Override
  public void askToRecover() {
    Ledger ledger = kube.ledger;
    if (world.engine.model != Model.KUDU
        && !led
        && !ledger.hibernated()
        && ledger.members().stream().anyMatch(MemberState::requiresData)
        && ledger.rebootstrap().isEmpty()) {
      world.note("recover");
      store(
          ledger
              .withOnlyRebootstrap(Optional.of(Rebootstrap.recovery("t" + ledger.sequence())))
              .withNextSequence());
    }
  }

  private Observation observe(Runnable gap) {
    observed = !undisturbed && world.chance(3) ? previous : kube.ledger;
    gap.run();
    Map<MemberId, ObservedMember> members = new TreeMap<>();
    for (MemberId id : world.possibleIds()) {
      if (kube.pods.containsKey(id) || kube.claims.containsKey(id)) {
        members.put(
            id,
            new ObservedMember(
                id, kube.state(id), kube.disk(id), Optional.empty(), Duration.ZERO, ""));
      }
    }
    Map<MemberId, String> misfits = new TreeMap<>();
    kube.claims.forEach((id, claim) -> misfits.put(id, claim.storageClass));
    misfits.values().removeIf(world.storageClass::equals);
    members.replaceAll(
        (id, member) -> {
          if (!undisturbed && world.chance(2)) {
            gap.run();
          }
          Optional<MemberStatus> status =
              kube.answering(id, member.podUid())
                  .map(
                      server ->
                          new Reports(world.engine).status(server, observed.tlsPhase().route()));
          return new ObservedMember(id, member.pod(), member.disk(), status, Duration.ZERO, "");
        });
    long now = Duration.ofSeconds(kube.now).toNanos();
    var seen = new Observation(observed, members, lastTerm, Duration.ZERO);
    return downtimes
        .time(seen, now)
        .withDiskTasks(world.diskPods.observe(observed))
        .withFailures(failures.follow(seen, world.members(), false, now))
        .withIntegrity(rules.integrity())
        .withMisfits(misfits);
  }

  /** Sends one write, which says whether it was accepted. */
  private void send(BooleanSupplier write) {
    if (unreliable && world.chance(25)) {
      inFlight.add(
          () -> {
            boolean unused = write.getAsBoolean();
          });
      throw new Interrupted();
    }
    if (!write.getAsBoolean() || (unreliable && world.chance(25))) {
      throw new Interrupted();
    }
  }

  /** In the order of the real pass. */
  private void take(Step step, DesiredState desired, Observation seen) {
    Ledger ledger = step.ledger().map(Ledger::withNextSequence).orElse(seen.ledger());
    if (step.ledger().isPresent()) {
      record(ledger);
    }
    arrange(ledger, planner.placement(desired, seen.with(ledger)));
    step.action().ifPresent(this::perform);
  }

  private void record(Ledger next) {
    if (undisturbed) {
      rules.checkRecord(observed, next);
      rules.checkReadyVoters(observed, next, world.members());
    }
    send(() -> store(next));
  }

  private boolean store(Ledger next) {
    if (next.sequence() != kube.ledger.sequence() + 1) {
      return false;
    }
    previous = kube.ledger;
    kube.store(next);
    return true;
  }

  private void arrange(Ledger ledger, Optional<Placement> placement) {
    Layout layout = Layout.of(ledger);
    if (ledger.sequence() >= kube.filesSequence) {
      kube.storageClass = world.storageClass;
      ledger
          .ids(state -> state.phase() != MemberState.Phase.RETIRED)
          .forEach(id -> kube.claim(id).used = true);
    }
    if (kube.filesSequence != ledger.sequence()) {
      send(
          () -> {
            if (ledger.sequence() < kube.filesSequence) {
              return false;
            }
            kube.files = layout;
            kube.filesSequence = ledger.sequence();
            return true;
          });
    }
    if (kube.statefulSetSequence != ledger.sequence() || !kube.placement.equals(placement)) {
      send(
          () -> {
            if (ledger.sequence() < kube.statefulSetSequence) {
              return false;
            }
            kube.statefulSet = layout;
            kube.placement = placement;
            kube.statefulSetSequence = ledger.sequence();
            return true;
          });
    }
  }

  private void perform(Action action) {
    if (undisturbed) {
      rules.checkAction(action);
    }
    Ledger planned = observed;
    send(() -> deliver(action, planned));
  }

  private boolean deliver(Action action, Ledger planned) {
    PeerRoute route = planned.tlsPhase().route();
    Consensus engine = world.engine;
    if (action instanceof Action.Add add) {
      engine.receive(action, add.quorum(), route);
    } else if (action instanceof Action.Promote promote) {
      engine.receive(action, promote.quorum(), route);
    } else if (action instanceof Action.Remove remove) {
      engine.receive(action, remove.quorum(), route);
    } else if (action instanceof Action.HandOver move) {
      engine.receive(action, move.quorum(), route);
    } else if (action instanceof Action.Readdress move) {
      engine.receive(action, move.quorum(), route);
    } else if (action instanceof Action.Restate restate) {
      engine.receive(action, restate.quorum(), route);
    } else if (action instanceof Action.RunDiskTask task) {
      world.diskPods.start(task.member(), planned);
    } else if (action instanceof Action.Defragment chore) {
      Optional.ofNullable(kube.pods.get(chore.member()))
          .map(pod -> pod.server)
          .ifPresent(Server::defragment);
    } else if (action instanceof Action.DeleteClaims delete) {
      Claim claim = kube.claims.get(delete.member());
      if (claim != null && delete.uids().contains(claim.uid)) {
        kube.deleteForOperator(delete.member(), claim);
      }
    } else {
      deletePod((Action.DeletePod) action);
    }
    return true;
  }

  private void deletePod(Action.DeletePod delete) {
    Pod pod = kube.pods.get(delete.member());
    if (pod == null || !pod.uid.equals(delete.uid())) {
      return;
    }
    if (delete.manner() == Action.Manner.FORCE) {
      world.abandon(pod);
    } else if (delete.manner() == Action.Manner.DELETE || kube.budgetAllowsEvicting(pod)) {
      kube.delete(pod);
    }
  }
}
