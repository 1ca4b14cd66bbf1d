package dev.elected.quorum;

/** A {@link Migration} only moves down this list. */
public enum MigrationStage {
  CHECKING,
  FOLLOWING,
  CUTTING_OVER,
  COMPLETE
}
