package dev.elected.quorum.simulation;

import dev.elected.quorum.Capabilities;
import dev.elected.quorum.Capabilities.Joining;

/** How each engine differs: its declared traits, and what its members report. */
@SuppressWarnings("ImmutableEnumChecker") // Traits is a record of plain values
enum Model {
  ZOOKEEPER(new Capabilities(Joining.UNANNOUNCED, false, false, true)),
  ETCD(new Capabilities(Joining.ANNOUNCED, true, true, false)),
  KUDU(new Capabilities(Joining.UNAIDED, true, true, false, 1));

  final Capabilities capabilities;

  Model(Capabilities capabilities) {
    this.capabilities = capabilities;
  }

  String release() {
    return switch (this) {
      case ZOOKEEPER -> "3.9.4";
      case ETCD -> "3.5.16";
      case KUDU -> "1.18.1";
    };
  }

  /** Followers name their leader and term, and may be behind it. */
  boolean raft() {
    return this != ZOOKEEPER;
  }

  boolean versioned() {
    return this != ETCD;
  }

  boolean showsPending() {
    return this == KUDU;
  }
}
