package dev.elected.quorum.plan;

import static dev.elected.quorum.plan.Scenes.cluster;
import static dev.elected.quorum.plan.Scenes.follower;
import static dev.elected.quorum.plan.Scenes.leader;
import static dev.elected.quorum.plan.Scenes.voters;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import dev.elected.quorum.DesiredState.Logins;
import dev.elected.quorum.Step;
import dev.elected.quorum.member.MaintenanceNeed;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuthenticationTest {
  @ParameterizedTest
  @CsvSource({
    "OFF,         AUTHENTICATION, SETTLED,                 false",
    "HANDING_OUT, AUTHENTICATION, ENABLING_AUTHENTICATION, false",
    "DUE,         AUTHENTICATION, ENABLING_AUTHENTICATION, true",
    "IN_FORCE,    AUTHENTICATION, ENABLING_AUTHENTICATION, true",
    "DUE,         LOGIN_CHECK,    ENABLING_AUTHENTICATION, false",
    "IN_FORCE,    LOGIN_CHECK,    SETTLED,                 false"
  })
  void isTurnedOnOnlyWhenDueAndSettlesOnlyOnceSeen(
      Logins logins, MaintenanceNeed need, Reason reason, boolean acts) {
    var seen = cluster(leader(1).needing(need), follower(2), follower(3));

    Step step = new Planner(Scenes.RAFT).next(voters(3).withLogins(logins), seen);

    assertThat(step.reason()).isEqualTo(reason);
    assertThat(step.action().isPresent()).isEqualTo(acts);
  }
}
