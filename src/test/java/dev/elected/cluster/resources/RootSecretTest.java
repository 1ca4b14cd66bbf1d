package dev.elected.cluster.resources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchException;

import dev.elected.cluster.model.Binding;
import dev.elected.cluster.model.ClientAddresses;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Specs;
import dev.elected.engine.RootLogin;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.MemoryKube;
import dev.elected.kube.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each {@link RootSecret} is an operator that has just started, unless it is kept. */
class RootSecretTest {
  private static final String NAME = "db-root-user";
  private static final ClusterRecord RECORD = ClusterRecord.unfounded("id");

  private final MemoryKube kube = new MemoryKube(Specs.NAMES.owner());

  RootSecretTest() {
    kube.create(named().resource());
  }

  private Secret stored() {
    return kube.get(Secret.class, NAME).orElseThrow();
  }

  private void name(String password) {
    kube.create(Secrets.of(Specs.NAMES.owner().meta("own"), Map.of("password", password)));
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
    assertThat(Secrets.text(stored())).containsKeys("ca.crt", "tls-endpoints");

    root.publish(named(), new Binding(addresses, Map.of()), true);

    assertThat(Secrets.text(stored()))
        .containsEntry("password", "first")
        .doesNotContainKeys("ca.crt", "tls-endpoints");
  }

  @Test
  void givesOutNoPasswordThatItCouldNotStore() {
    ClusterSnapshot generated = Specs.snapshot("auth: {}", Map.of());
    var root = new RootSecret(kube);
    kube.refuseWrites();

    assertThatThrownBy(() -> root.refresh(generated, RECORD)).hasMessage("refused");
    assertThat(root.login(generated, RECORD).exists()).isFalse();
  }

  @Test
  void comesBackAsItWasEvenWhileTheNamedPasswordIsOfNoUse() {
    name("first");
    var root = new RootSecret(kube);
    RootLogin before = refresh(root, named());
    kube.delete(stored());
    name("echoed\n");

    assertThatThrownBy(() -> root.refresh(named(), RECORD)).hasMessageContaining("line break");
    assertThat(RootSecret.in(stored(), Specs.NAMES)).contains(before);
  }

  @Test
  void aSpecThatIsOutOfDateDoesNotBringItsPasswordBack() {
    name("first");
    var root = new RootSecret(kube);
    refresh(root, named());
    ClusterSnapshot generated = Specs.snapshot("auth: {}", Map.of());
    generated.resource().getMetadata().setGeneration(2L);
    kube.update(generated.resource());
    stored().getData().remove("password");

    Exception stale = catchException(() -> root.refresh(named(), RECORD));

    assertThat(refresh(root, generated).wanted()).matches("[0-9a-f]{64}");
    assertThat(stale).matches(KubeErrors::raced);
  }
}
