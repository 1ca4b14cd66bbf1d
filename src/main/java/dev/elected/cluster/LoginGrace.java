package dev.elected.cluster;

import dev.elected.quorum.DesiredState;
import dev.elected.support.Clocks;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * Puts off requiring logins of a cluster that has clients, until its users and groups have theirs.
 * No restart need come first, so they would otherwise all be refused for a while.
 */
final class LoginGrace {
  /** Enough for a group to ask for its user, or for a client to read its new Secret. */
  static final Duration QUIET = Duration.ofSeconds(5);

  /** No user can keep the cluster open by changing for ever. */
  static final Duration LONGEST = Duration.ofSeconds(60);

  private final Clocks clocks;
  private OptionalLong began = OptionalLong.empty();
  private volatile long lastLogin;

  LoginGrace(Clocks clocks) {
    this.clocks = clocks;
  }

  void loginSet() {
    lastLogin = clocks.nanos();
  }

  DesiredState applyTo(DesiredState desired, boolean hasClients) {
    if (desired.logins() != DesiredState.Logins.DUE || !hasClients) {
      began = OptionalLong.empty();
      return desired;
    }
    long now = clocks.nanos();
    if (began.isEmpty()) {
      began = OptionalLong.of(now);
      lastLogin = now;
    }
    return now - lastLogin < QUIET.toNanos() && now - began.getAsLong() < LONGEST.toNanos()
        ? desired.withLogins(DesiredState.Logins.HANDING_OUT)
        : desired;
  }
}
