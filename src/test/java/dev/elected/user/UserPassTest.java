package dev.elected.user;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.user.ElectedUser;
import dev.elected.cluster.model.AuthCluster;
import dev.elected.connect.JsonApi;
import dev.elected.engine.Login;
import dev.elected.engine.LoginStore;
import dev.elected.engine.MemberClient;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.MemoryKube;
import dev.elected.kube.SecretWatches;
import dev.elected.kube.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserPassTest {
  private static final String SECRET = "app-user";

  private final ElectedUser named =
      UserSpecs.user("shop", "app", "passwordSecretRef: {name: old, key: password}");
  private final MemoryKube kube = new MemoryKube(UserReconciler.ownerOf(named));
  private final List<String> passwordsSet = new ArrayList<>();

  private final LoginStore logins =
      new LoginStore() {
        @Override
        public Map<String, StoredLogin> list() {
          return new HashMap<>();
        }

        @Override
        public void put(Login login) {
          passwordsSet.add(login.password());
        }

        @Override
        public void revoke(String owner, String username) {
          throw new UnsupportedOperationException();
        }

        @Override
        public void close() {}
      };

  /** Its one Secret has the password "old". */
  private final JsonApi api =
      new JsonApi() {
        @Override
        public Reply call(String method, String path, JsonNode body) {
          return new Reply(
              200,
              """
              {"items": [{"metadata": {"name": "old"}, "data": {"password": "b2xk"}}]}""");
        }

        @Override
        public void stream(String method, String path, JsonNode body, Consumer<JsonNode> lines) {}
      };

  private void pass(ElectedUser user) {
    var leader =
        (MemberClient)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {MemberClient.class},
                (proxy, method, arguments) -> logins);
    AuthCluster cluster = UserSpecs.cluster(Optional.of(leader));
    var rules = new UserRules(cluster, List.of(user));
    try (var session = new KnownLogins().open(cluster, kube);
        var secrets = new SecretWatches(api, () -> {})) {
      new UserPass(kube, user, rules, session, secrets, new HashMap<>(), Instant.now())
          .run(
              new NamespaceAdmission(rules, new NamespaceLabels(api, false, () -> {})),
              kube.get(Secret.class, SECRET));
    }
  }

  @ParameterizedTest
  @CsvSource({"remove the key, [0-9a-f]{64}", "delete the Secret, [0-9a-f]{64}", "put in, mine"})
  void aSpecThatIsOutOfDateDoesNotBringItsPasswordBack(String edit, String expected) {
    pass(kube.create(named));
    ElectedUser generated = UserSpecs.user("shop", "app", "");
    generated.getMetadata().setGeneration(2L);
    kube.update(generated);
    Secret secret = kube.get(Secret.class, SECRET).orElseThrow();
    switch (edit) {
      case "remove the key" -> secret.getData().remove("password");
      case "delete the Secret" -> kube.delete(secret);
      default -> secret.getData().put("password", "bWluZQ==");
    }

    Exception stale = catchException(() -> pass(named));
    pass(generated);

    String password = Secrets.text(kube.get(Secret.class, SECRET).orElseThrow()).get("password");
    assertThat(password).matches(expected);
    assertThat(passwordsSet).containsExactly("old", password);
    assertThat(stale).matches(KubeErrors::raced);
  }
}
