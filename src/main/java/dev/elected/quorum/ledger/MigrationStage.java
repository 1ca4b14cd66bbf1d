package dev.elected.quorum.ledger;

/** A {@link Migration} only moves down this list. */
public enum MigrationStage {
  CHECKING,
  FOLLOWING,
  CUTTING_OVER,
  COMPLETE
}
