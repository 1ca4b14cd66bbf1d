package dev.elected.cluster;

import dev.elected.support.CanonicalJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.engine.Engines;
import dev.elected.api.Refusal;
import dev.elected.engine.Scripts;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.Seat;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a release stored must open in every later one, so these files are never edited. */
class StoredFormatsTest {
  private static String stored(String name) {
    return Scripts.resource(StoredFormatsTest.class, name).strip();
  }

  @Test
  void opensALedgerOfFormat1Whole() {
    ClusterRecord record =
        ClusterRecord.FORMAT.read(stored("ledger-1.json"), "here");

    assertThat(record.ledger().ids(Seat::votes)).isEqualTo(MemberId.upTo(2));
    assertThat(record.ledger().restart())
        .contains(new Ledger.Restart(new MemberId(2), "pod-2", "abc", true));
    assertThat(CanonicalJson.write(record)).isEqualTo(stored("ledger-1.json"));
  }

  @Test
  void opensAClaimsIdentityOfFormat1Whole() {
    Identity identity =
        Identity.FORMAT.read(stored("identity-1.json"), "here");

    assertThat(ClusterRecord.recovered(identity, new TreeMap<>()).identity(Engines.named("etcd")))
        .isEqualTo(identity);
    assertThat(CanonicalJson.write(identity)).isEqualTo(stored("identity-1.json"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"format\": 2}", "{}", "not json", "{\"format\": 1}"})
  void refusesWhatItCannotRead(String text) {
    assertThatThrownBy(
            () -> ClusterRecord.FORMAT.read(text, "status.ledger"))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("status.ledger");
  }
}
