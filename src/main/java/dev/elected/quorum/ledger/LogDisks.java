package dev.elected.quorum.ledger;

import dev.elected.quorum.member.MemberId;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which members keep their log on a disk of its own. They differ while {@code spec.storage.log} is
 * being added or removed, and a member that looked in the wrong place would start without its log.
 *
 * @param inTemplate every new pod gets a log volume, used or not; only once a member has run on
 *     one, and every other has a claim
 */
public record LogDisks(List<MemberId> members, boolean inTemplate) {
  public static final LogDisks NONE = new LogDisks(List.of(), false);

  /** Those members all have one, or none has. */
  public static LogDisks of(List<MemberId> members, boolean all) {
    return all ? new LogDisks(members, true) : NONE;
  }

  public boolean includes(MemberId id) {
    return members.contains(id);
  }

  /** For a member that is about to get new disks, or is gone. */
  public LogDisks with(MemberId id, boolean hasOne) {
    List<MemberId> next =
        Stream.concat(
                members.stream().filter(other -> !other.equals(id)),
                Stream.of(id).filter(unused -> hasOne))
            .sorted()
            .toList();
    return new LogDisks(next, inTemplate && !next.isEmpty());
  }

  public LogDisks withTemplate(boolean hasLog) {
    return new LogDisks(members, hasLog);
  }
}
