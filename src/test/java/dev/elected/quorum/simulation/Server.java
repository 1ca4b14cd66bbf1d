package dev.elected.quorum.simulation;

import dev.elected.quorum.member.MemberId;

/** A running process. */
final class Server {
  final MemberId id;
  final Data data;

  /** Started with leave to join, and has not got in yet. */
  boolean joining;

  /** Whom it believes to lead, perhaps itself, perhaps wrongly. */
  Server leader;

  /** Cut off from its peers. */
  boolean isolated;

  /** Cut off from the operator. */
  boolean hidden;

  /** For this many more of its turns it does nothing, and answers nobody. */
  int defragmentingFor;

  /** Its settings keep the operator out altogether, or only from making changes. */
  boolean blind;

  boolean mute;

  /** Takes a peer for disconnected until it restarts, and so declines to add or remove any. */
  boolean declines;

  /** A hand-over to it fails, until it restarts. */
  boolean refusesLeadership;

  /** The version of the configuration that it logs and never applies, until the next election. */
  long missesVersion;

  /** For this many more seconds it receives a copy of the data, and does not serve. */
  int copyingFor;

  Server(MemberId id, Data data, boolean joining) {
    this.id = id;
    this.data = data;
    this.joining = joining;
  }

  boolean silent() {
    return hidden || blind || defragmentingFor > 0;
  }

  void defragment() {
    data.fragmented = false;
    defragmentingFor = 3;
  }
}
