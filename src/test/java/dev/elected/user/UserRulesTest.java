package dev.elected.user;

import static dev.elected.user.UserSpecs.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.api.Refusal;
import dev.elected.api.user.ElectedUser;
import dev.elected.api.user.UserStatus;
import dev.elected.engine.Login;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cluster is shop/db, and its own user kafka has /kafka and /team/billing. */
class UserRulesTest {

  private static Login login(ElectedUser user) {
    List<ElectedUser> others =
        List.of(
            user("shop", "kafka", "path: /kafka"),
            user("shop", "billing", "path: /team/billing"),
            user("shop", "admin", "path: /"),
            user("shop", "auditor", "path: /team, access: Read"));
    return new UserRules(UserSpecs.cluster(Optional.empty()), others).login(user, "secret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "team      | \"\"                      | /team/app",
        "team      | path: ''                | /team/app",
        "team      | path: ' /team/other// ' | /team/other",
        "team      | path: /team/billings    | /team/billings",
        "zookeeper | \"\"                      | /zookeeper/app",
        "shop      | path: //                | /",
        "shop      | path: /team/app         | /team/app",
      })
  void takesAPathAsPeopleTypeIt(String namespace, String fields, String path) {
    assertThat(login(user(namespace, "app", fields)).path()).isEqualTo(path);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "team      | path: /teams/app           | must be under /team/",
        "team      | path: /                    | must be under /team/",
        "team      | path: /team/../shop        | No part of it",
        "team      | path: /team//app           | No part of it",
        "team      | path: '/team/*'            | No part of it",
        "team      | path: /team                | shop/billing",
        "team      | path: /team/billing/a      | shop/billing",
        "kafka     | \"\"                         | shop/kafka",
        "elected   | path: /elected/shop/a      | ElectedGroups",
        "zookeeper | path: /zookeeper/config    | belongs to the servers",
        "shop      | path: /zookeeper/elected.users | belongs to the servers",
        "shop      | path: kafka                | must start with /",
        "team      | username: shop.kafka       | own namespace",
        "shop      | username: root             | is root",
        "shop      | username: super            | is super",
      })
  void refusesWhatIsAnothersOrMalformed(String namespace, String fields, String cause) {
    assertThatThrownBy(() -> login(user(namespace, "app", fields)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aTenantKeepsAPathOnlyIfThisClusterGaveIt() {
    ElectedUser user = user("team", "app", "path: /team/billing");
    user.setStatus(new UserStatus(1, null, "shop/db", "team.app", "/team/billing", List.of()));
    assertThat(login(user).path()).isEqualTo("/team/billing");

    user.setStatus(new UserStatus(1, null, "team/db", "team.app", "/team/billing", List.of()));
    assertThatThrownBy(() -> login(user)).hasMessageContaining("shop/billing");
  }
}
