package dev.elected.quorum;

import java.util.Set;

/**
 * A member's claims.
 *
 * @param deleted one of them is being deleted, which takes effect when the pod goes
 * @param used they have belonged to a member, so they may hold data
 */
public record Disk(Set<String> claimUids, boolean deleted, boolean used) {
  public static final Disk NONE = new Disk(Set.of(), false, false);
}
