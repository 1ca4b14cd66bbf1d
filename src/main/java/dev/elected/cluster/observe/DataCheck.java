package dev.elected.cluster.observe;

import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.PodStates;
import dev.elected.quorum.Integrity;
import dev.elected.quorum.Integrity.State;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Role;
import dev.elected.support.Clocks;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;

/**
 * Compares the voters' data in the background: when one has started, when the engine raises its own
 * alarm, before the members change, and every hour. A difference counts only if the next comparison
 * shows it again.
 */
public final class DataCheck {
  private static final Duration REGULARLY = Duration.ofHours(1);
  private static final Duration WHILE_DIFFERENT = Duration.ofSeconds(30);
  private static final Duration AGAIN = Duration.ofSeconds(1);

  /** Checksums that cannot be compared this often in a row hold the cluster up no longer. */
  private static final int PATIENT_TRIES = 3;

  private final Executor background;
  private final Clocks clocks;
  private final Runnable onChange;

  /** The processes that the last comparison began with, and those that have passed one. */
  private Set<String> compared = Set.of();

  private final Set<String> passed = new HashSet<>();

  /** With their IDs in the engine, which their successors do not have. */
  private final Map<MemberId, String> damaged = new HashMap<>();

  private HashComparison.Comparison last = HashComparison.Comparison.UNKNOWN;
  private State state = State.UNCHECKED;
  private List<Object> request = List.of();
  private boolean requested;
  private String error = "";
  private boolean running;
  private boolean alarmCompared;
  private int inconclusive;
  private long dueAt;

  public DataCheck(Executor background, Clocks clocks, Runnable onChange) {
    this.background = background;
    this.clocks = clocks;
    this.onChange = onChange;
    this.dueAt = clocks.nanos();
  }

  /** Starts a comparison if one is due, and returns what is known so far. */
  synchronized Integrity follow(
      Observation seen, int wantedSize, Inventory inventory, MemberSource members) {
    List<MemberId> doomed = seen.votersToReplace();
    List<Object> latest = List.of(wantedSize, doomed, seen.ledger().spare().isPresent());
    if (!request.equals(latest)) {
      request = latest;
      requested = true;
      state = state == State.SAME || state == State.UNKNOWN ? State.UNCHECKED : state;
    }
    if (seen.ledger().rebootstrap().isPresent()) {
      damaged.clear();
      state = State.UNKNOWN;
    }
    Optional<Quorum> led = Quorum.in(seen);
    if (led.isPresent()) {
      Quorum quorum = led.get();
      Membership held = quorum.membership();
      damaged.keySet().removeIf(id -> !held.engineId(id).orElse("").equals(damaged.get(id)));
      follow(quorum, voters(seen, quorum, inventory, members));
    }
    return new Integrity(damaged.isEmpty() ? state : State.DAMAGED, Set.copyOf(damaged.keySet()));
  }

  /** Why the data has not been compared for some time, if it has not. */
  synchronized Optional<String> lastingError() {
    return Optional.of(error).filter(unused -> inconclusive > PATIENT_TRIES);
  }

  /** Whether that server process is known to hold the same data as the others. */
  synchronized boolean hasPassed(String process) {
    return passed.contains(process);
  }

  private void follow(Quorum quorum, List<HashComparison.Voter> voters) {
    Set<String> processes =
        voters.stream().map(HashComparison.Voter::process).collect(Collectors.toSet());
    boolean alarm = quorum.status().needs().contains(MaintenanceNeed.CORRUPTION_ALARM);
    alarmCompared &= alarm;
    boolean newAlarm = alarm && !alarmCompared;
    boolean started = !compared.containsAll(processes);
    // What a new operator finds has been serving all along.
    if ((newAlarm || (started && !compared.isEmpty())) && state != State.DISPUTED) {
      state = State.CHECKING;
    }
    boolean fewer = !processes.equals(compared) && last.state() != State.SAME;
    boolean due = requested || clocks.nanos() - dueAt >= 0;
    if (running || voters.isEmpty() || !(newAlarm || started || fewer || due)) {
      return;
    }
    int unproven = (int) voters.stream().filter(voter -> !passed.contains(voter.process())).count();
    int least = due || alarm || last.state() != State.SAME ? voters.size() : unproven + 1;
    running = true;
    requested = false;
    compared = processes;
    alarmCompared = alarm;
    var comparison = new HashComparison(voters, quorum.majority());
    background.execute(
        () -> {
          conclude(voters, comparison.compare(least), least >= voters.size());
          onChange.run();
        });
  }

  /** The newly started first, and the leader last. */
  private List<HashComparison.Voter> voters(
      Observation seen, Quorum quorum, Inventory inventory, MemberSource members) {
    return quorum.membership().voters().stream()
        .map(seen::member)
        .filter(member -> quorum.isFollowedBy(member) && member.role() != Role.LEARNER)
        .map(
            member -> {
              MemberStatus status = member.status().orElseThrow();
              return new HashComparison.Voter(
                  member.id(),
                  PodStates.process(inventory.pod(member.id()).orElseThrow()),
                  status.engineId(),
                  status.version(),
                  members.client(member.id()));
            })
        .sorted(
            Comparator.comparing((HashComparison.Voter voter) -> passed.contains(voter.process()))
                .thenComparing(voter -> voter.id().equals(quorum.leader())))
        .toList();
  }

  private synchronized void conclude(
      List<HashComparison.Voter> voters, HashComparison.Comparison outcome, boolean whole) {
    running = false;
    if (outcome.state() == State.UNKNOWN) {
      error = outcome.error();
      dueIn(AGAIN.multipliedBy(1L << Math.min(inconclusive++, 8)));
      boolean suspicious = last.state() == State.DAMAGED || last.state() == State.DISPUTED;
      if (inconclusive >= PATIENT_TRIES && !suspicious) {
        state = State.UNKNOWN;
      }
      return;
    }
    inconclusive = 0;
    boolean confirmed = outcome.state() == State.SAME || outcome.confirms(last);
    last = outcome;
    if (!confirmed) {
      state = state == State.DISPUTED ? state : State.CHECKING;
      dueIn(AGAIN);
      return;
    }
    state =
        outcome.state() == State.DAMAGED
            ? State.CHECKING
            : outcome.state() == State.SAME && requested ? State.UNCHECKED : outcome.state();
    passed.retainAll(compared);
    for (HashComparison.Voter voter : voters) {
      if (outcome.sound().contains(voter.id())) {
        passed.add(voter.process());
        damaged.remove(voter.id());
      } else if (outcome.outliers().contains(voter.id())) {
        passed.remove(voter.process());
        damaged.put(voter.id(), voter.engineId());
      }
    }
    if (whole || outcome.state() != State.SAME) {
      dueIn(outcome.state() == State.SAME ? REGULARLY : WHILE_DIFFERENT);
    }
  }

  private void dueIn(Duration pause) {
    dueAt = clocks.nanos() + pause.toNanos();
  }
}
