package dev.elected.group.leader;

import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.group.model.ElectionState;
import java.util.List;
import java.util.Optional;

/** The operator's part in one group's election, which depends on the mode. */
public interface Election extends AutoCloseable {
  /** Makes any change that is due. Nothing while the first news is still on its way. */
  Optional<ElectionState> advance(Group group, List<GroupPod> pods);

  /**
   * Whether it has heard something that the leader in that status may not outlast. For any thread.
   */
  boolean disputes(ElectedGroupStatus status);

  /** Starts what had to wait until that state was published. */
  default void published(ElectionState state) {}

  @Override
  void close();
}
