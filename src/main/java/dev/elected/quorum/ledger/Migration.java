package dev.elected.quorum.ledger;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The taking over of a cluster that someone else started. It stays in the ledger when it is
 * complete, since the old names go on working.
 *
 * @param ownerUid of the resource that has named the StatefulSet ever since the check; empty if
 *     none has
 * @param oldMembers all that there were. Those still in the configuration are also among the
 *     ledger's members, as {@link MemberState.Type#EXTERNAL}
 * @param clientPorts where they serve clients; the operator uses the first
 * @param peerPorts where they reach each other
 * @param namesMoveFirst their names can lead to them through a Service, so DNS can change before
 *     any of them stops
 */
@RecordBuilder
public record Migration(
    MigrationStage stage,
    String statefulSet,
    String ownerUid,
    List<OldMember> oldMembers,
    List<Integer> clientPorts,
    List<Integer> peerPorts,
    boolean namesMoveFirst)
    implements MigrationBuilder.With {

  /** Whether the point of no return has been passed. */
  @JsonIgnore
  public boolean isCommitted() {
    return stage.compareTo(MigrationStage.CUTTING_OVER) >= 0;
  }

  public Optional<OldMember> oldMember(MemberId id) {
    return oldMembers.stream().filter(old -> old.id().equals(id)).findFirst();
  }

  /**
   * The IDs of the new members. The last old one stops before it is removed, which takes two
   * others, so a cluster of one gets a second for that time. A lower ID loses ZooKeeper's election,
   * and so can leave without another.
   */
  public List<MemberId> newMembers(MemberRange wanted) {
    int first = wanted.first().value();
    Stream<MemberId> helper =
        IntStream.of(first - 1, first + 1)
            .filter(value -> wanted.size() == 1 && value >= 1 && value <= MemberId.HIGHEST)
            .mapToObj(MemberId::new)
            .filter(id -> oldMember(id).isEmpty())
            .limit(1);
    return Stream.concat(wanted.ids().stream(), helper).toList();
  }
}
