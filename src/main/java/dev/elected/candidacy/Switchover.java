package dev.elected.candidacy;

import dev.elected.api.ActionRequest;
import dev.elected.api.Conditions;
import dev.elected.election.History;
import dev.elected.election.History.Answer;
import dev.elected.election.History.Cause;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Member;
import dev.elected.election.policy.Candidate;
import dev.elected.election.policy.Departure;
import dev.elected.election.policy.Policy;
import java.util.Optional;

/**
 * Answers the switchover annotation. The answer and its effect are one change to the record, so a
 * token runs once whoever dies when.
 */
public final class Switchover {
  private static final int LONGEST_TOKEN = 253;

  private Switchover() {}

  /** The record with any pending request answered, and its successor named if it was accepted. */
  public static LeaderRecord answer(Field field, LeaderRecord record) {
    Optional<ActionRequest> pending = pending(field.group(), record);
    if (pending.isEmpty() || field.awaitsProbes()) {
      return record;
    }
    return field.settled(record, seen -> answer(pending.get(), seen, record)).orElse(record);
  }

  private static LeaderRecord answer(ActionRequest request, Field field, LeaderRecord record) {
    try {
      History history = record.history();
      if (!history.leaders().isEmpty()) {
        // This also frees a seat that failover: Manual keeps for a failed leader.
        var departure = new Departure(Cause.STEPPED_DOWN, "switchover");
        history = field.policy(record).after(history.leaders().get(0), departure);
      }
      String target = target(request, field, record.with(history));
      var answer = answer(request, true, "Leadership moves to " + Member.nameIn(target) + ".");
      return record.with(history.withSuccessor(target).with(answer));
    } catch (IllegalArgumentException e) {
      return record.with(record.history().with(answer(request, false, "" + e.getMessage())));
    }
  }

  public static Optional<ActionRequest> pending(Group group, LeaderRecord record) {
    return group
        .pending(ActionRequest.SWITCHOVER, record.history())
        .filter(request -> request.token().length() <= LONGEST_TOKEN);
  }

  /** The refusal of a token that is too long to be kept in the record. */
  public static Optional<Answer> oversized(Group group, String action) {
    return ActionRequest.in(group.annotations(), action)
        .filter(request -> request.token().length() > LONGEST_TOKEN)
        .map(request -> answer(request, false, "A token has at most 253 characters."));
  }

  private static String target(ActionRequest request, Field field, LeaderRecord record) {
    String asked = request.arguments("pod").get("pod");
    String pinned = field.group().rules().pinned();
    if (!pinned.isEmpty() && !pinned.equals(asked)) {
      throw new IllegalArgumentException(
          "The group is pinned to " + pinned + "; clear spec.pinnedPodName first.");
    }
    String holder = record.seat().holder();
    Policy policy = field.policy(record);
    if (asked == null) {
      return policy.ranking().stream()
          .map(Candidate::identity)
          .filter(identity -> !identity.equals(holder))
          .findFirst()
          .orElseThrow(() -> new IllegalArgumentException("No other pod is fit to lead."));
    }
    Candidate named =
        policy.candidates().stream()
            .filter(candidate -> candidate.name().equals(asked))
            .findFirst()
            .orElseThrow(
                () -> new IllegalArgumentException(asked + " is not a member of the group."));
    if (named.identity().equals(holder)) {
      throw new IllegalArgumentException(asked + " leads already.");
    }
    Optional<String> objection =
        field
            .policy(record.with(record.history().withSuccessor(named.identity())))
            .objection(named);
    if (objection.isPresent()) {
      throw new IllegalArgumentException(asked + " " + objection.get() + ".");
    }
    return named.identity();
  }

  private static Answer answer(ActionRequest request, boolean accepted, String message) {
    return new Answer(request.name(), request.token(), accepted, Conditions.oneLine(message));
  }
}
