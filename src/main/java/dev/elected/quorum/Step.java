package dev.elected.quorum;

import dev.elected.api.Reason;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Optional;

/**
 * The outcome of planning: a ledger to store, an action to take after that, or neither, which is a
 * wait.
 *
 * @param failure why the last try of the action failed
 */
@SuppressWarnings("AnnotateFormatMethod")
@RecordBuilder
public record Step(
    Reason reason,
    String message,
    Optional<Ledger> ledger,
    Optional<Action> action,
    Optional<String> failure)
    implements StepBuilder.With {

  public static Step waitFor(Reason reason, String message, Object... arguments) {
    return StepBuilder.builder().reason(reason).message(message.formatted(arguments)).build();
  }

  public static Step of(Reason reason, String message, Object... arguments) {
    return waitFor(reason, message, arguments);
  }

  public Step recording(Ledger next) {
    return new Step(reason, message, Optional.of(next), action, failure);
  }

  public Step doing(Action next) {
    return new Step(reason, message, ledger, Optional.of(next), failure);
  }

  /** Whether this records the restart of a voter that one or two voters cannot do without. */
  public boolean pausesCluster() {
    return ledger
        .filter(next -> next.restart().filter(restart -> !restart.recreated()).isPresent())
        .filter(next -> next.ids(MemberState::votes).size() <= 2)
        .isPresent();
  }

  public boolean waits() {
    return ledger.isEmpty() && action.isEmpty();
  }
}
