package dev.elected.engine;

/** What a server asks of its clients, where its own files decide that. */
public enum AuthMode {
  OFF,
  /** It knows users, and also serves clients that have no login. */
  OPTIONAL,
  REQUIRED
}
