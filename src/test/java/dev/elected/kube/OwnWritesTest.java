package dev.elected.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import org.junit.jupiter.api.Test;

class OwnWritesTest {
  private final OwnWrites<Pod> writes = new OwnWrites<>();

  @Test
  void givesTheLastWriteWhileTheCacheIsBehind() {
    writes.wrote(at("1"), at("2"));
    writes.wrote(at("2"), at("3"));

    assertThat(writes.newest(at("1"))).isEqualTo(at("3"));
    assertThat(writes.newest(at("2"))).isEqualTo(at("3"));
  }

  @Test
  void neverHidesWhatSomeoneElseWrote() {
    writes.wrote(at("1"), at("2"));

    assertThat(writes.newest(at("7"))).isEqualTo(at("7"));
  }

  private static Pod at(String version) {
    return new PodBuilder().withNewMetadata().withResourceVersion(version).endMetadata().build();
  }
}
