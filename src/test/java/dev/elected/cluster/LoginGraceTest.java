package dev.elected.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.quorum.DesiredState;
import dev.elected.quorum.DesiredState.Logins;
import dev.elected.quorum.plan.Scenes;
import dev.elected.support.Clocks;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LoginGraceTest implements Clocks {
  private static final DesiredState DUE = Scenes.voters(3).withLogins(Logins.DUE);

  private final LoginGrace grace = new LoginGrace(this);
  private int second;

  @Override
  public Instant now() {
    return Instant.ofEpochSecond(second);
  }

  @Override
  public long nanos() {
    return Duration.ofSeconds(second).toNanos();
  }

  /** When logins fall due, if one is set in each of the first seconds. */
  private int dueAfter(int busy, boolean hasClients) {
    while (grace.applyTo(DUE, hasClients).logins() != Logins.DUE) {
      if (++second <= busy) {
        grace.loginSet();
      }
    }
    return second;
  }

  @Test
  void aNewClusterDoesNotWait() {
    assertThat(dueAfter(10, false)).isZero();
  }

  @Test
  void oneWithClientsWaitsUntilNoMoreLoginsAreSet() {
    assertThat(dueAfter(10, true)).isEqualTo(15);
  }

  @Test
  void usersThatKeepChangingDoNotKeepItOpen() {
    assertThat(dueAfter(1000, true)).isEqualTo(60);
  }
}
