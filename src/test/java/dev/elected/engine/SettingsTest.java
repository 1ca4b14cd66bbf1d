package dev.elected.engine;

import static dev.elected.engine.ServerConfigs.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.api.Refusal;
import dev.elected.engine.settings.SettingType;
import dev.elected.quorum.member.MemberId;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "4294967296",
        "'4294967296'",
        "4.294967296e+09",
        "'4.294967296e+09'",
        "4294967296.0"
      })
  void readsAWholeNumberHoweverItWasWritten(String written) {
    assertThat(SettingType.text(Settings.read(yaml("size: " + written)).get("size")))
        .isEqualTo("4294967296");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a: \"1\\ndataDir=/\"",
        "a: \"1\\rb=2\"",
        "a: [\"\\u2028\"]",
        "'a=b': 1",
        "'a b': 1",
        "'#a': 1",
        "a: {b: 1}",
        "a: null"
      })
  void refusesWhatIsNotOneSetting(String config) {
    assertThatThrownBy(() -> Settings.read(yaml(config)))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("spec.config");
  }

  @Test
  void refusesAConfigPastItsLimit() {
    assertThatThrownBy(() -> Settings.read(yaml("a: " + "x".repeat(17_000))))
        .hasMessageContaining("larger than 16384");
  }

  @ParameterizedTest
  @CsvSource({
    "db-7.shop.svc,7",
    "db-7.other.svc,",
    "db-0.shop.svc,",
    "db-256.shop.svc,",
    "db-x-7.shop.svc,",
    "da-7.shop.svc,",
    "db,"
  })
  void knowsAMemberByItsWholeHostName(String host, Integer id) {
    assertThat(ServerConfigs.SITE.memberAt(host))
        .isEqualTo(Optional.ofNullable(id).map(MemberId::new));
  }
}
