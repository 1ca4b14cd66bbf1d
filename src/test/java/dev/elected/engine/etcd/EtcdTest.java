package dev.elected.engine.etcd;

import static dev.elected.engine.ServerConfigs.layout;
import static dev.elected.engine.ServerConfigs.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.engine.Release;
import dev.elected.engine.ServerConfigs;
import dev.elected.quorum.ledger.Layout.Boot;
import io.fabric8.kubernetes.api.model.EnvVar;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EtcdTest {
  private final Etcd etcd = new Etcd();

  private JsonNode file(String config, int member) {
    return yaml(
        etcd.files(ServerConfigs.of(config), layout(Boot.RESUME, Boot.FOUND, Boot.JOIN))
            .get("db-" + member + ".yaml"));
  }

  @Test
  void leavesAMemberThatHasJoinedNoPeerToCopyFrom() {
    assertThat(file("", 1).path("initial-cluster-state").asText()).isEqualTo("existing");
    assertThat(file("", 1).path("initial-cluster").asText())
        .isEqualTo("db-1=http://db-1.shop.svc:2380");
  }

  @Test
  void givesAFounderTheFoundersAndAJoinerEveryMember() {
    assertThat(file("", 2).path("initial-cluster").asText().split(",", -1)).hasSize(2);
    assertThat(file("", 3).path("initial-cluster").asText().split(",", -1)).hasSize(3);
  }

  @Test
  void compactsByDefault() {
    assertThat(file("", 1).path("auto-compaction-retention").asText()).isEqualTo("1h");
    assertThat(file("auto-compaction-mode: revision", 1).path("auto-compaction-retention").asText())
        .isEqualTo("100000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "quota-backend-bytes|'4294967296'|4294967296",
        "enable-pprof|'True'|true",
        "auto-compaction-retention|5|'5'",
        "auto-compaction-retention|5m|5m",
        "grpc-keepalive-timeout|20s|20000000000",
        "election-timeout|2s|2000",
        "log-level|'x: 1 # y'|'x: 1 # y'"
      })
  void writesEachValueWithTheTypeThatEtcdWants(String key, String given, String written) {
    assertThat(file(key + ": " + given, 1).path(key)).isEqualTo(yaml(written));
  }

  @ParameterizedTest
  @CsvSource({"3.4.16,3.5.16", "3.5.16,3.5.9", "3.5.32,3.6.0", "3.6.14,3.7.1"})
  void takesOneMinorReleaseAtATime(String running, String wanted) {
    assertThatCode(
            () -> etcd.checkRelease(Release.parse(wanted).orElseThrow(), Release.parse(running)))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    "3.4.16,3.6.14,skips",
    "3.5.16,3.4.16,cannot read",
    "3.5.31,3.6.14,3.5.32",
    "none,3.3.27,supported",
    "none,3.8.0,supported"
  })
  void refusesAnyOtherMove(String running, String wanted, String cause) {
    assertThatThrownBy(
            () -> etcd.checkRelease(Release.parse(wanted).orElseThrow(), Release.parse(running)))
        .hasMessageContaining(cause);
  }

  @Test
  void keepsTheGoHeapUnderTheLimit() {
    assertThat(etcd.container(ServerConfigs.of("")).getEnv())
        .contains(new EnvVar("GOMEMLIMIT", "805306368", null));
  }
}
