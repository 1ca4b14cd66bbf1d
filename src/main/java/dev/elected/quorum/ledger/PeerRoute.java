package dev.elected.quorum.ledger;

/** The form of the address that the configuration holds for a member. */
public enum PeerRoute {
  PLAIN,
  /** With TLS, on a second port, while the usual one changes over. */
  INTERIM,
  SECURE
}
