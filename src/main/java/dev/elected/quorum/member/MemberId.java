package dev.elected.quorum.member;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;

/** A member's number: its pod's ordinal, and never anything else. */
public record MemberId(@JsonValue int value) implements Comparable<MemberId> {
  public static final int HIGHEST = 255;
  public static final MemberId LOWEST = new MemberId(1);

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public MemberId {
    if (value < 1 || value > HIGHEST) {
      throw new IllegalArgumentException("a member ID is 1 to " + HIGHEST + ", not " + value);
    }
  }

  /** The ID that the text spells, if it spells one. */
  public static Optional<MemberId> parse(String text) {
    return text.matches("[1-9][0-9]{0,2}") && Integer.parseInt(text) <= HIGHEST
        ? Optional.of(new MemberId(Integer.parseInt(text)))
        : Optional.empty();
  }

  @Override
  public int compareTo(MemberId other) {
    return Integer.compare(value, other.value);
  }

  @Override
  public String toString() {
    return Integer.toString(value);
  }
}
