package dev.elected.group.leader;

import dev.elected.api.group.GroupHook;
import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Demotions;
import dev.elected.candidacy.HookCall;
import dev.elected.election.Demotion;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Lease;
import dev.elected.support.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps running exactly the hooks that the record calls for, so that a restart resumes them. */
public final class Hooks implements AutoCloseable {
  /** The calls so far for one demotion. */
  private static final class Calls {
    @Nullable HookCall current;
    @Nullable CallResult last;
    int count;
    long dueAt = System.nanoTime();
  }

  private final Runnable ended;
  private final Map<Demotion, Calls> demotions = new HashMap<>();
  private @Nullable HookCall promotion;

  public Hooks(Runnable ended) {
    this.ended = ended;
  }

  /** The rules of succession, given how the hooks have ended so far. */
  public LeaderSelection selection(Candidates candidates) {
    Map<Long, CallResult> promotions = new HashMap<>();
    HookCall promoting = promotion;
    if (promoting != null) {
      promoting.result().ifPresent(result -> promotions.put(promoting.term(), result));
    }
    Map<Demotion, LeaderSelection.DemoteCall> attempts = new HashMap<>();
    demotions.forEach(
        (demotion, calls) -> {
          Optional.ofNullable(calls.current)
              .flatMap(HookCall::result)
              .ifPresent(result -> settle(calls, result, candidates.group().lease()));
          if (calls.last != null) {
            attempts.put(
                demotion, new LeaderSelection.DemoteCall(calls.last, calls.current != null));
          }
        });
    return new LeaderSelection(candidates, promotions, attempts);
  }

  private void settle(Calls calls, CallResult result, Lease lease) {
    Duration pause = Demotions.backOff(++calls.count, lease);
    calls.current = null;
    calls.last = result;
    calls.dueAt = System.nanoTime() + pause.toNanos();
    if (!result.passed()) {
      var unused = Threads.after(pause, ended);
    }
  }

  public void follow(Candidates candidates, LeaderRecord record) {
    GroupHook promote = candidates.group().spec().promote();
    boolean promoting = !record.holder().vacant() && !record.holder().prepared();
    if (promotion != null && !(promoting && promotion.term() == record.term())) {
      promotion.cancel();
      promotion = null;
    }
    if (promoting && promotion == null && promote != null) {
      Duration spent =
          Duration.ofMillis(Math.max(0, candidates.nowMillis() - record.holder().sinceMillis()));
      promotion =
          target(candidates, record, record.holder().identity(), record.term())
              .map(target -> HookCall.promote(promote, target, spent, ended))
              .orElse(null);
    }
    List<Demotion> owed = record.history().demotions().stream().map(Demotion::key).toList();
    demotions.keySet().retainAll(owed);
    GroupHook demote = candidates.group().spec().demote();
    for (Demotion one : owed) {
      Calls calls = demotions.computeIfAbsent(one, unused -> new Calls());
      boolean due = calls.current == null && System.nanoTime() - calls.dueAt >= 0;
      if (demote != null && due && !candidates.silent(one.identity())) {
        target(candidates, record, one.identity(), one.term())
            .ifPresent(target -> calls.current = HookCall.demote(demote, target, ended));
      }
    }
  }

  private static Optional<HookCall.HookTarget> target(
      Candidates candidates, LeaderRecord record, String identity, long term) {
    int id = record.idOf(identity);
    return candidates
        .pod(identity)
        .filter(pod -> pod.addressable())
        .map(pod -> new HookCall.HookTarget(candidates.group().name(), pod, id, term));
  }

  @Override
  public void close() {
    if (promotion != null) {
      promotion.cancel();
    }
    demotions
        .values()
        .forEach(calls -> Optional.ofNullable(calls.current).ifPresent(HookCall::cancel));
  }
}
