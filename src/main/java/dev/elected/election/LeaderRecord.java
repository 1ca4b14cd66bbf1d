package dev.elected.election;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.support.Json;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that an election keeps, written as a whole.
 *
 * @param sequence rises with every write, so that records can be ordered in any store
 * @param state the group's shared keys and values
 */
@RecordBuilder
public record LeaderRecord(
    long term,
    long sequence,
    @JsonProperty("seat") Holder holder,
    List<RosterEntry> roster,
    ElectionHistory history,
    Map<String, String> state)
    implements LeaderRecordBuilder.With {
  public static final LeaderRecord BLANK =
      new LeaderRecord(0, 0, Holder.VACANT, List.of(), ElectionHistory.NONE, Map.of());
  private static final int FORMAT = 1;

  /** Throws StoreException for anything but a record in this release's format. */
  public static LeaderRecord decode(String text) {
    try {
      JsonNode tree = Json.parse(text);
      if (tree.path("format").asInt() != FORMAT) {
        throw new IllegalArgumentException("its format is not " + FORMAT);
      }
      List.of("term", "sequence", "seat", "roster", "history", "state").forEach(tree::required);
      return Json.convert(tree, LeaderRecord.class);
    } catch (IllegalArgumentException e) {
      throw new StoreException("the stored record cannot be read", e);
    }
  }

  public String encode() {
    ObjectNode tree = Json.object().put("format", FORMAT);
    return Json.writeAscii(tree.setAll((ObjectNode) Json.tree(this)));
  }

  public boolean newerThan(LeaderRecord other) {
    return term != other.term ? term > other.term : sequence > other.sequence;
  }

  public boolean sameTermAndHolderAs(LeaderRecord other) {
    return term == other.term && holder.identity().equals(other.holder.identity());
  }

  public Optional<RosterEntry> member(String identity) {
    return roster.stream().filter(member -> member.identity().equals(identity)).findFirst();
  }

  public LeaderRecord next() {
    return withSequence(sequence + 1);
  }
}
