package dev.elected.cluster.resources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.cluster.model.Binding;
import dev.elected.cluster.model.ClientAddresses;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Specs;
import dev.elected.engine.RootLogin;
import dev.elected.kube.Kube;
import dev.elected.kube.Secrets;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Each {@link RootSecret} is an operator that has just started, unless it is kept. */
class RootSecretTest {
  private static final String NAME = "db-root-user";
  private static final ClusterRecord RECORD = ClusterRecord.unfounded("id");

  private final Map<String, Secret> secrets = new HashMap<>();
  private boolean refusesWrites;

  private final Kube kube =
      (Kube)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Kube.class},
              (proxy, method, arguments) -> {
                if (method.getName().equals("get")) {
                  return Optional.ofNullable(secrets.get((String) arguments[1]));
                } else if (refusesWrites) {
                  throw new KubernetesClientException("refused");
                }
                var secret = (Secret) arguments[0];
                secrets.put(secret.getMetadata().getName(), secret);
                return secret;
              });

  private void name(String password) {
    secrets.put("own", Secrets.of(new ObjectMeta(), Map.of("password", password)));
  }

  private static ClusterSnapshot named() {
    return Specs.snapshot("auth: {rootPasswordSecretRef: {name: own, key: password}}", Map.of());
  }

  private static RootLogin refresh(RootSecret root, ClusterSnapshot snapshot) {
    root.refresh(snapshot, RECORD);
    return root.login(snapshot, RECORD);
  }

  @Test
  void keepsEveryPasswordThatAMemberMayHaveUntilTheLeaderTakesTheNewest() {
    for (String password : List.of("first", "a b+%", "third")) {
      name(password);
      refresh(new RootSecret(kube), named());
    }
    var root = new RootSecret(kube);
    assertThat(refresh(root, named()).passwords()).containsExactly("third", "a b+%", "first");

    var binding = new Binding(ClientAddresses.of(named(), RECORD, ""), Map.of());
    root.publish(named(), binding, false);
    assertThat(refresh(new RootSecret(kube), named()).passwords()).hasSize(3);
    root.publish(named(), binding, true);
    assertThat(refresh(new RootSecret(kube), named()).passwords()).containsExactly("third");
  }

  @Test
  void losesTheCertificatesThatMembersNoLongerTakeAndKeepsThePassword() {
    name("first");
    var root = new RootSecret(kube);
    refresh(root, named());
    ClientAddresses addresses = ClientAddresses.of(named(), RECORD, "");
    root.publish(named(), new Binding(addresses, Map.of("ca.crt", "old")), true);
    assertThat(Secrets.text(secrets.get(NAME))).containsKeys("ca.crt", "tls-endpoints");

    root.publish(named(), new Binding(addresses, Map.of()), true);

    assertThat(Secrets.text(secrets.get(NAME)))
        .containsEntry("password", "first")
        .doesNotContainKeys("ca.crt", "tls-endpoints");
  }

  @Test
  void givesOutNoPasswordThatItCouldNotStore() {
    ClusterSnapshot generated = Specs.snapshot("auth: {}", Map.of());
    var root = new RootSecret(kube);
    refusesWrites = true;

    assertThatThrownBy(() -> root.refresh(generated, RECORD)).hasMessage("refused");
    assertThat(root.login(generated, RECORD).exists()).isFalse();
  }

  @Test
  void comesBackAsItWasEvenWhileTheNamedPasswordIsOfNoUse() {
    name("first");
    var root = new RootSecret(kube);
    RootLogin before = refresh(root, named());
    secrets.remove(NAME);
    name("echoed\n");

    assertThatThrownBy(() -> root.refresh(named(), RECORD)).hasMessageContaining("line break");
    assertThat(RootSecret.in(secrets.get(NAME), Specs.NAMES)).contains(before);
  }
}
