package dev.elected.agent;

import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.Store;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * What an agent knows from Kubernetes. It is the last that was seen, so an outage changes nothing.
 */
public interface GroupView {
  /** The identity of the agent's own pod. */
  String self();

  Group group();

  /** Whether the group has been deleted, even if another of its name has been made since. */
  boolean groupDeleted();

  List<GroupPod> pods();

  /** The secret that the group's agents share. */
  Optional<byte[]> key();

  Store store();

  /** The group's pods as they are now. */
  List<GroupPod> fetchPods() throws IOException;

  /** Deletes that very pod, and not a later one of its name. */
  void delete(GroupPod pod) throws IOException;

  /** Sets what is called after any of this has changed. */
  void onChange(Runnable listener);
}
