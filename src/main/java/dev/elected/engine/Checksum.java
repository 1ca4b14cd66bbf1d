package dev.elected.engine;

/**
 * A hash of a member's data.
 *
 * @param revision the last one that it covers
 * @param compacted the revision before which history is gone
 */
public record Checksum(long revision, long compacted, long hash) {
  public boolean coversTheSameAs(Checksum other) {
    return revision == other.revision && compacted == other.compacted;
  }
}
