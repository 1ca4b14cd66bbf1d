package dev.elected.agent;

import dev.elected.candidacy.HookCall;
import dev.elected.election.Leadership;
import java.util.List;
import java.util.OptionalInt;

/** What a pod does while it leads. */
public interface LeaderTask {
  /** A sidecar's: the application does the work, and asks the agent whether it may. */
  LeaderTask NONE = (agent, leadership, target) -> new Run() {};

  Run begin(Agent agent, Leadership leadership, HookCall.HookTarget target);

  /** What it must pass while it runs. */
  default List<CommandProbe> probes() {
    return List.of();
  }

  /** The task during one term. */
  interface Run {
    /** Whether it has ended unasked. */
    default boolean over() {
      return false;
    }

    /** Returns once nothing of it runs. It gives an exit status if the agent is to end with it. */
    default OptionalInt end() {
      return OptionalInt.empty();
    }
  }
}
