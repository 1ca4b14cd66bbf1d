package dev.elected.engine.kudu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.elected.api.Refusal;
import dev.elected.engine.AuthMode;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Encryption;
import dev.elected.engine.Release;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KuduSettingsTest {
  private final Kudu kudu = new Kudu();

  private List<String> flags(String config) throws IOException {
    var given =
        new ServerConfig(
            new ClusterAddresses("test", "kudu", "cluster"),
            new Release(1, 18, 1),
            Settings.read(new YAMLMapper().readTree("{" + config + "}")),
            List.of(),
            OptionalLong.empty(),
            OptionalLong.of(1 << 30),
            Encryption.NONE,
            false,
            AuthMode.OFF);
    kudu.checkSettings(given);
    return MasterFlags.of(given);
  }

  @Test
  void asksNoMetadataOrTimeServerUnlessToldTo() throws IOException {
    assertThat(flags("")).contains("--wall_clock_jump_detection=disabled", "--time_source=system");
    assertThat(flags("time_source: builtin"))
        .contains("--time_source=builtin")
        .doesNotContain("--time_source=system");
  }

  @Test
  void syncsItsLogWithTheFileSystemsJournal() throws IOException {
    assertThat(flags("")).contains("--log_force_fsync_all=true", "--env_use_fsync=true");
  }

  @Test
  void fitsItsMemoryLimit() throws IOException {
    assertThat(flags(""))
        .contains("--memory_limit_hard_bytes=805306368", "--block_cache_capacity_mb=128");
  }

  @Test
  void keepsAValueInOneArgument() throws IOException {
    assertThat(
            flags("user_acl: 'a --fs_wal_dir=$(id)', trusted_subnets: [10.0.0.0/8, 100.64.0.0/10]"))
        .contains("--user_acl=a --fs_wal_dir=$(id)", "--trusted_subnets=10.0.0.0/8,100.64.0.0/10");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"\"\" | kudu", "[ann, bo] | kudu,ann,bo", "\"*\" | *"})
  void keepsTheOperatorASuperUser(String given, String users) throws IOException {
    assertThat(flags("superuser_acl: " + given)).contains("--superuser_acl=" + users);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"master_addresses", "master-addresses", "nomaster_auto_join_cluster", "flagfile"})
  void refusesAnOwnedFlagUnderAnyOfItsNames(String key) {
    assertThatExceptionOfType(Refusal.class)
        .isThrownBy(() -> flags(key + ": x"))
        .withMessageContaining("spec.config." + key);
  }

  @ParameterizedTest
  @CsvSource({"1.16.0, 1.16.0, supported", "1.19.0, 1.18.1, supported", "1.17.1, 1.18.1, older"})
  void refusesAnUnknownReleaseAndADowngrade(String wanted, String running, String cause) {
    kudu.checkRelease(new Release(1, 18, 1), Optional.of(new Release(1, 17, 1)));
    assertThatExceptionOfType(Refusal.class)
        .isThrownBy(
            () -> kudu.checkRelease(Release.parse(wanted).orElseThrow(), Release.parse(running)))
        .withMessageContainingAll(wanted, cause);
  }
}
