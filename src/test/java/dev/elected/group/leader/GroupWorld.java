package dev.elected.group.leader;

import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Demotions;
import dev.elected.candidacy.Fixtures;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.Demotion;
import dev.elected.election.ElectionHistory;
import dev.elected.election.Holder;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Stored;
import dev.elected.election.TermEnd;
import dev.elected.election.policy.Departure;
import dev.elected.engine.zookeeper.ZooKeeperLock;
import dev.elected.group.lifecycle.Succession;
import dev.elected.group.resources.AgentAccess;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * The real rules of succession over applications that misbehave, in a group that is deleted, made
 * again and restored as a seed decides. Odd seeds have applications that are Ready only as leader.
 */
final class GroupWorld {
  private static final long START = Instant.parse("2026-06-01T00:00:00Z").toEpochMilli();
  private static final int FAULTS_END = 300;
  private static final GroupPod POD = Fixtures.pod("pod");

  /** What a promise rests on, and the violation that shows once the world takes it away. */
  enum Guard {
    NONE_MISSING(""),
    TERM_OUTLIVES_THE_GROUP("a term repeats"),
    CLOCK_AFTER_A_RESTORE("a term repeats"),
    RESTORE_KEEPS_THE_RECORD("the shared state is lost"),
    LOCK_FOLLOWS_THE_TERM("an old lock passes"),
    FAILED_DEMOTION_HOLDS("two leaders"),
    DEMOTION_OUTLIVES_THE_GROUP("two leaders"),
    RESTARTED_AGENT_DEMOTES("two leaders"),
    SHARED_ACCOUNT_IS_REFUSED("default has rights"),
    READINESS_COUNTS("a broken leader stays");

    final String violation;

    Guard(String violation) {
      this.violation = violation;
    }
  }

  private static final class App {
    GroupPod pod;
    boolean acts;
    boolean broken;
    int refusesUntil;
  }

  private final Random random;
  private final Guard missing;
  private final boolean readyOnlyAsLeader;
  private final List<App> apps = new ArrayList<>();
  private final List<String> violations = new ArrayList<>();
  private final Map<Demotion, LeaderSelection.DemoteCall> attempts = new HashMap<>();
  private final Map<String, Long> znodes = new HashMap<>();
  private final Set<Stored.Lock> locks = new HashSet<>();
  private final Group group;
  private LeaderRecord record = LeaderRecord.BLANK;
  private LeaderRecord backup = record;
  private List<String> bound = List.of();
  private long highestTerm;
  private int second;
  private int lives;

  GroupWorld(long seed, Guard missing) {
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.missing = missing;
    this.readyOnlyAsLeader = seed % 2 == 1;
    String eligible = missing == Guard.READINESS_COUNTS ? ", eligibleWhen: Running" : "";
    this.group =
        Fixtures.group("spec: {mode: Agent, demote: {exec: {command: [x]}}" + eligible + "}");
    List.of("a", "b", "c").forEach(name -> apps.add(start(name)));
  }

  /** The first violation, if there is one. */
  Optional<String> run() {
    for (; second < FAULTS_END + 300 && violations.isEmpty(); second++) {
      if (second < FAULTS_END && random.nextInt(8) == 0) {
        fault(apps.get(random.nextInt(apps.size())));
      } else if (second == FAULTS_END + 200) {
        leader().ifPresentOrElse(app -> app.broken = true, () -> violations.add("no leader"));
      }
      apps.forEach(this::report);
      step();
    }
    if (leader().filter(app -> !app.broken).isEmpty()) {
      violations.add("a broken leader stays");
    }
    return violations.stream().findFirst().map(what -> what + ", at " + second + " s");
  }

  private App start(String name) {
    var app = new App();
    String account = random.nextInt(4) == 0 ? AgentAccess.SHARED : "own";
    app.pod = POD.withName(name).withUid("u" + ++lives).withServiceAccount(account);
    return app;
  }

  private void fault(App app) {
    switch (random.nextInt(8)) {
      case 0 -> app.refusesUntil = second + random.nextInt(40);
      case 1 -> leader().ifPresent(leader -> leader.broken = true);
      case 2 -> apps.set(apps.indexOf(app), start(app.pod.name()));
      case 3 -> znodes.clear();
      case 4 -> backup = record = record.withState(Map.of("at", "" + second));
      case 5 -> makeAgain();
      case 6 -> leader().ifPresent(this::restartAgent);
      default -> restore();
    }
  }

  /** The application goes on, and all that its new agent knows is the record. */
  private void restartAgent(App app) {
    String identity = app.pod.identity();
    ElectionHistory history =
        candidates()
            .policy(record)
            .ended(identity, new Departure(TermEnd.EndReason.AGENT_STOPPED, ""));
    ElectionHistory owing =
        Demotions.inherited(record, identity, "session " + ++lives)
            .filter(unused -> missing != Guard.RESTARTED_AGENT_DEMOTES)
            .map(term -> history.with(Demotion.of(identity, term)))
            .orElse(history);
    record = record.withHolder(Holder.VACANT).withHistory(owing);
  }

  private void makeAgain() {
    LeaderRecord words = Succession.lastWords(record, group, now());
    words = missing == Guard.TERM_OUTLIVES_THE_GROUP ? words.withTerm(0) : words;
    words =
        missing == Guard.DEMOTION_OUTLIVES_THE_GROUP
            ? words.withHistory(ElectionHistory.NONE)
            : words;
    record = Succession.afterDeletion(words, Optional.empty()).first();
    attempts.clear();
  }

  /** Every pod is new, and the record is that of some time ago. */
  private void restore() {
    apps.replaceAll(app -> start(app.pod.name()));
    Optional<LeaderRecord> found =
        Optional.of(backup).filter(unused -> missing != Guard.RESTORE_KEEPS_THE_RECORD);
    record = Succession.afterLoss(0, group.agentsLease(), found, group, pods(), now()).first();
    record = missing == Guard.CLOCK_AFTER_A_RESTORE ? record.withTerm(backup.term()) : record;
    attempts.clear();
    second += 5; // No restore is quicker than an election.
    if (!record.state().equals(backup.state())) {
      violations.add("the shared state is lost");
    }
  }

  /** As the kubelet does. A broken application heals once it no longer acts. */
  private void report(App app) {
    app.broken &= app.acts && (second != FAULTS_END);
    boolean ready = !app.broken && (app.acts || !readyOnlyAsLeader);
    if (ready != (app.pod.phase() == GroupPod.PodPhase.READY)) {
      app.pod =
          app.pod
              .withPhase(ready ? GroupPod.PodPhase.READY : GroupPod.PodPhase.RUNNING)
              .withUnreadySince(ready ? 0 : now().toEpochMilli());
    }
  }

  private void step() {
    List<String> before =
        missing == Guard.SHARED_ACCOUNT_IS_REFUSED ? List.of(AgentAccess.SHARED) : bound;
    bound = AgentAccess.accounts(pods(), before);
    if (bound.contains(AgentAccess.SHARED)) {
      violations.add("default has rights");
    }
    long term = record.term();
    record = new LeaderSelection(candidates(), Map.of(), attempts).after(record);
    if (record.term() != term) {
      promote(app(record.holder().identity()).orElseThrow());
    }
    record.history().demotions().forEach(this::demote);
  }

  private void demote(Demotion owed) {
    App app = app(owed.identity()).orElseThrow();
    app.acts &= second < app.refusesUntil;
    CallResult result =
        app.acts && missing != Guard.FAILED_DEMOTION_HOLDS
            ? CallResult.failed("HTTP 500")
            : CallResult.PASSED;
    attempts.put(owed.key(), new LeaderSelection.DemoteCall(result, false));
  }

  private void promote(App app) {
    if (apps.stream().anyMatch(other -> other != app && other.acts)) {
      violations.add("two leaders");
    } else if (record.term() <= highestTerm) {
      violations.add("a term repeats");
    }
    app.acts = true;
    highestTerm = record.term();
    Stored.Lock least = ZooKeeperLock.of("", record);
    long goal = missing == Guard.LOCK_FOLLOWS_THE_TERM ? 0 : least.revision();
    long version = Math.max(goal, znodes.getOrDefault(least.key(), 0L) + 1);
    znodes.put(least.key(), version);
    if (!locks.add(new Stored.Lock(least.key(), version))) {
      violations.add("an old lock passes");
    }
  }

  private Optional<App> leader() {
    return app(record.holder().identity());
  }

  private Optional<App> app(String identity) {
    return apps.stream().filter(app -> app.pod.identity().equals(identity)).findFirst();
  }

  private Candidates candidates() {
    return new Candidates(group, pods(), Map.of(), now().toEpochMilli());
  }

  private List<GroupPod> pods() {
    return apps.stream().map(app -> app.pod).toList();
  }

  private Instant now() {
    return Instant.ofEpochMilli(START + second * 1000L);
  }
}
