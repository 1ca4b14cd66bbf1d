package dev.elected.engine.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.api.Refusal;
import dev.elected.cluster.model.Specs;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.ServerConfigs;
import dev.elected.quorum.ledger.Layout;
import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ZooKeeperFilesTest {
  private final ZooKeeper zooKeeper = new ZooKeeper();

  private Map<String, String> files(String config, String... jvmOptions) {
    ServerConfig given = ServerConfigs.of(config, jvmOptions);
    zooKeeper.checkSettings(given);
    return zooKeeper.files(given, ServerConfigs.layout(Layout.Boot.RESUME));
  }

  private Properties config(String config) throws IOException {
    Properties read = new Properties();
    read.load(new StringReader(files(config).get("zoo.cfg")));
    return read;
  }

  @ParameterizedTest
  @ValueSource(ints = {70, 500, 2000, 7000})
  void allowsLongSessionsAndALongFirstSyncWhateverTheTick(int tick) throws IOException {
    Properties config = config("tickTime: " + tick);

    assertThat(Integer.parseInt(config.getProperty("initLimit")) * tick)
        .isBetween(300_000, 300_000 + tick);
    assertThat(Integer.parseInt(config.getProperty("maxSessionTimeout")))
        .isGreaterThanOrEqualTo(120_000);
  }

  @Test
  void purgesLogsAndKeepsItsOwnCommandsAllowed() throws IOException {
    assertThat(config("4lw.commands.whitelist: [cons, stat]"))
        .containsEntry("autopurge.purgeInterval", "1")
        .containsEntry("4lw.commands.whitelist", "srvr,conf,ruok,mntr,cons,stat")
        .doesNotContainKey("skipACL");
  }

  @Test
  void passesJuteSettingsToTheJvm() {
    assertThat(files("jute.maxbuffer: 4.194304e+06").get("jvm-options").lines())
        .contains("-Djute.maxbuffer=4194304");
  }

  @ParameterizedTest
  @CsvSource({
    "4lw.commands.whitelist: 'x\\ny', backslash",
    "ticktime: 1, spec.config.tickTime",
    "zookeeper.snapCount: 1, spec.config.snapCount"
  })
  void refusesASettingThatWouldBeMisread(String config, String cause) {
    assertThatThrownBy(() -> files(config)).isInstanceOf(Refusal.class).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"1Gi, false", "4Gi, true"})
  void collectsALargeHeapConcurrentlyEvenOnOneCpu(String memory, boolean concurrently) {
    var config =
        Specs.revision(
                "engine: zookeeper, version: 3.9.4, resources: {limits: {cpu: '1', memory: "
                    + memory
                    + "}}")
            .serverConfig(ServerConfigs.SITE);

    assertThat(JvmOptions.of(config).contains("-XX:+AlwaysActAsServerClassMachine"))
        .isEqualTo(concurrently);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-Dzookeeper.skipACL=yes",
        "-Xmx2g",
        "-Xms1g -Xmx1g",
        "-cp",
        "Main",
        "@file",
        "-Da=1\n-Db=2"
      })
  void refusesAJvmOptionThatIsUnsafeOrIsNotOneOption(String option) {
    assertThatThrownBy(() -> files("", option))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("spec.jvmOptions");
  }
}
