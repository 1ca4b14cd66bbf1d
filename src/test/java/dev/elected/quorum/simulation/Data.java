package dev.elected.quorum.simulation;

/** What a server keeps on its disk. */
final class Data {
  final String engineId;
  long index;
  long term;

  /** How many restores and recoveries its cluster had been through. */
  long foundings;

  boolean fragmented;

  /** Of its keys; 0 unless they were damaged. */
  long hash;

  /** The last configuration in its log, by which it elects. */
  Config logged;

  /** The one that it reports. */
  Config applied;

  /** Its member has been removed since this was written. */
  boolean outlived;

  Data(String engineId, Config config) {
    this.engineId = engineId;
    this.logged = config;
    this.applied = config;
  }
}
