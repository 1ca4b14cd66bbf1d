package dev.elected.group.lifecycle;

import dev.elected.api.Reason;
import dev.elected.api.group.GroupHook;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Demotions;
import dev.elected.election.Demotion;
import dev.elected.election.LeaderRecord;
import dev.elected.election.RosterEntry;
import dev.elected.group.leader.Hooks;
import dev.elected.group.leader.LeaderSelection;
import dev.elected.group.model.Problem;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Demotes the leaders of an earlier group in Operator mode for a group with agents, since those
 * pods may have no agent to do it.
 */
public final class EarlierLeaders implements AutoCloseable {
  private final Hooks hooks;
  private @Nullable LeaderRecord progress;

  public EarlierLeaders(Runnable changed) {
    this.hooks = new Hooks(changed);
  }

  /** Returns why the election cannot start yet, if it cannot. */
  Optional<Problem> demote(Candidates candidates, LeaderRecord first) {
    GroupHook hook = candidates.group().spec().demote();
    if (hook == null || hook.httpPost() == null) {
      return Demotions.owed(candidates, first.history()).stream()
          .findFirst()
          .map(one -> waiting(one, "the operator cannot run an exec hook in it. Delete that pod."));
    }
    LeaderSelection selection = hooks.selection(candidates);
    LeaderRecord record = selection.followDemotions(Objects.requireNonNullElse(progress, first));
    progress = record;
    hooks.follow(candidates, record);
    return selection
        .awaitedDemotion(record)
        .map(
            one ->
                waiting(
                    one,
                    one.fails()
                        ? "its demote hook fails (%s). Fix the hook, or delete that pod."
                            .formatted(one.failure())
                        : "is being demoted."));
  }

  private static Problem waiting(Demotion demotion, String state) {
    return Problem.waiting(
        Reason.WAITING_FOR_EARLIER_GROUP,
        RosterEntry.nameIn(demotion.identity())
            + " led an earlier group of this name, and "
            + state);
  }

  @Override
  public void close() {
    hooks.close();
  }
}
