package dev.elected.agent;

import static java.lang.System.Logger.Level.WARNING;

import dev.elected.api.Conditions;
import dev.elected.api.group.GroupHook;
import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Demotions;
import dev.elected.candidacy.HookCall;
import dev.elected.election.Demotion;
import dev.elected.election.ElectionHistory;
import dev.elected.election.Holder;
import dev.elected.election.LeaderRecord;
import dev.elected.election.TermEnd;
import dev.elected.election.policy.Departure;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * This pod's demote hook. It is called for every term that the pod held, also under an earlier
 * agent, and again for as long as it fails. Meanwhile the record keeps other pods from leading.
 */
final class StepDown {
  private static final System.Logger LOG = System.getLogger("elected");
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(50);
  private static final Departure RESTARTED =
      new Departure(TermEnd.EndReason.AGENT_STOPPED, "had its agent restarted");

  /**
   * The latest call.
   *
   * @param releases whether it ended the term of an earlier agent, whose lease is then free
   */
  private record LastCall(Demotion demotion, boolean releases, int calls, long at) {}

  private final GroupView view;
  private final Runnable changed;
  private volatile LastCall last;
  private volatile String session = "";

  StepDown(GroupView view, Runnable changed) {
    this.changed = changed;
    this.view = view;
    this.last = new LastCall(Demotion.of(view.self(), 0), false, 0, 0);
  }

  /** A term of this pod for which this process has not called the hook. */
  Optional<Long> untold(LeaderRecord record) {
    return Demotions.inherited(record, view.self(), session)
        .filter(term -> term > last.demotion.term() && view.group().spec().demote() != null);
  }

  /** A watch can show this process as the holder before the bid has been answered. */
  void bidding(Holder bid) {
    session = bid.session();
  }

  /** How the hook fails, if it does. */
  Optional<String> failure() {
    return Optional.of(last.demotion.failure()).filter(text -> !text.isEmpty());
  }

  /** Makes any call that is due between terms, and returns how soon the next is. */
  Duration catchUp(LeaderRecord record, Supplier<Candidates> candidates) {
    LastCall before = last;
    Optional<Long> untold = untold(record);
    if (untold.isPresent()) {
      Demotion known = record.history().demotionOf(view.self()).orElse(before.demotion);
      Demotion owed = known.term() == untold.get() ? known : Demotion.of(view.self(), untold.get());
      call(new LastCall(owed, true, 0, 0), record, candidates);
    } else if (before.demotion.fails() && untilNextCall().isNegative()) {
      call(before, record, candidates);
    }
    return last.demotion.fails()
        ? Collections.max(List.of(untilNextCall(), SHORTEST_PAUSE))
        : Duration.ofMinutes(1);
  }

  /** At the end of a term of this process. */
  void end(long term, LeaderRecord record, Supplier<Candidates> candidates) {
    call(new LastCall(Demotion.of(view.self(), term), false, 0, 0), record, candidates);
  }

  /** A new term leaves nothing to undo of those before, nor of itself until it is entered. */
  void won(long term) {
    last = new LastCall(Demotion.of(view.self(), term), false, 0, 0);
  }

  private Duration untilNextCall() {
    return Demotions.backOff(last.calls, view.group().lease())
        .minusNanos(System.nanoTime() - last.at);
  }

  private void call(LastCall before, LeaderRecord record, Supplier<Candidates> candidates) {
    GroupHook hook = view.group().spec().demote();
    var pod = candidates.get().pod(view.self()).filter(own -> own.addressable());
    if (hook != null && pod.isEmpty() && before.releases) {
      return; // The pods have not been listed yet.
    }
    CallResult result = CallResult.PASSED;
    if (hook != null && pod.isPresent()) {
      int id = record.idOf(view.self());
      var target =
          new HookCall.HookTarget(view.group().name(), pod.get(), id, before.demotion.term());
      result = HookCall.demote(hook, target, () -> {}).await();
    }
    Demotion next = before.demotion.key();
    if (!result.passed()) {
      LOG.log(WARNING, Conditions.oneLine("The demote hook failed: " + result.detail()));
      next = Demotions.after(before.demotion, result, candidates.get());
    }
    boolean releases = before.releases && (result.passed() || next.fails());
    last = new LastCall(next, releases, before.calls + 1, System.nanoTime());
    changed.run();
  }

  /** The history with what is known here of this pod's demotion. */
  ElectionHistory noteIn(ElectionHistory history) {
    Demotion own = last.demotion;
    Optional<Demotion> noted = history.demotionOf(view.self());
    if (noted.filter(one -> one.term() > own.term()).isPresent()) {
      return history;
    } else if (!own.fails()) {
      return history.withoutDemotionOf(view.self());
    }
    Demotion next = own.withOverridden(noted.filter(Demotion::overridden).isPresent());
    return noted.equals(Optional.of(next)) ? history : history.with(next);
  }

  /** For a record that nobody holds, or only an earlier agent of this pod. */
  LeaderRecord amend(LeaderRecord record, Supplier<Candidates> candidates) {
    LastCall known = last;
    if (record.holder().vacant()) {
      return record.withHistory(noteIn(record.history()));
    }
    return known.releases && known.demotion.term() == record.term() && !record.holder().entombed()
        ? record
            .withHolder(Holder.VACANT)
            .withHistory(noteIn(candidates.get().policy(record).ended(view.self(), RESTARTED)))
        : record;
  }
}
