package dev.elected.cluster.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.Refusal;
import dev.elected.api.backup.BackupStatus;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.election.LeaderRecord;
import dev.elected.engine.all.Engines;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.MigrationStage;
import dev.elected.quorum.member.MemberId;
import dev.elected.support.CanonicalJson;
import dev.elected.support.Json;
import dev.elected.support.StoredFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a release stored must open in every later one. The files are in {@code format-1}. */
class StoredFormatsTest {
  private static String stored(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources/format-1", name));
  }

  private static void assertWhole(String written, String stored) {
    assertThat(Json.parse(written)).isEqualTo(Json.parse(stored));
  }

  /** Format 2 has further fields. */
  private static void assertKept(String written, String stored) {
    assertThat(leaves("", Json.parse(written))).containsAll(leaves("", Json.parse(stored)));
  }

  private static List<String> leaves(String path, JsonNode node) {
    if (node.isObject()) {
      return node.propertyStream()
          .flatMap(field -> leaves(path + "." + field.getKey(), field.getValue()).stream())
          .toList();
    }
    return node.isArray() && !node.isEmpty()
        ? IntStream.range(0, node.size())
            .boxed()
            .flatMap(at -> leaves(path + "[" + at + "/" + node.size() + "]", node.get(at)).stream())
            .toList()
        : List.of(path + "=" + node);
  }

  private static ObjectNode inFormatTwo(String stored) {
    return ((ObjectNode) Json.parse(stored)).put("format", 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "tls", "growing", "restarting"})
  void opensALedgerWhole(String name) throws IOException {
    String text = stored("ledger-" + name + ".json");

    assertKept(CanonicalJson.write(ClusterRecord.read(text)), inFormatTwo(text).toString());
  }

  @Test
  void readsTheStepsThatWereInFlight() throws IOException {
    Ledger growing = ClusterRecord.read(stored("ledger-growing.json")).ledger();
    Ledger restarting = ClusterRecord.read(stored("ledger-restarting.json")).ledger();

    assertThat(growing.firstId()).isEqualTo(MemberId.LOWEST);
    assertThat(growing.members())
        .extracting(MemberState::type)
        .containsOnly(MemberState.Type.REGULAR);
    assertThat(growing.ids(MemberState::joins)).containsExactly(new MemberId(2));
    assertThat(restarting.restart())
        .contains(new Ledger.Restart(new MemberId(2), "pod-2", "abc", true));
    assertThat(restarting.ids(MemberState::markedForReplacement)).containsExactly(new MemberId(1));
  }

  @Test
  void storesNothingThatIsOnlyDerived() {
    var migration =
        new Migration(MigrationStage.FOLLOWING, "old", "", List.of(), List.of(), List.of(), true);
    JsonNode ledger =
        Json.parse(CanonicalJson.write(Ledger.UNFOUNDED.withMigration(Optional.of(migration))));

    assertThat(ledger).hasSize(Ledger.class.getRecordComponents().length);
    assertThat(ledger.path("migration")).hasSize(Migration.class.getRecordComponents().length);
  }

  @Test
  void opensAClaimsIdentityWhole() throws IOException {
    ClaimIdentity identity =
        ClaimIdentity.FORMAT.read(
            stored("claim-identity.json"), CanonicalJson.MAPPER, IOException::new);
    ClusterRecord recovered = ClusterRecord.recovered(identity, new TreeMap<>());

    assertKept(
        CanonicalJson.write(recovered.identity(Engines.named("etcd"), Specs.NAMES)),
        inFormatTwo(stored("claim-identity.json")).put("home", Specs.NAMES.home()).toString());
    assertThat(identity.home()).isEmpty();
  }

  /** Another name would restart every member. */
  @ParameterizedTest
  @ValueSource(strings = {"59c43f8577", "1cc31ad1bc"})
  void givesARevisionTheNameThatItHad(String name) throws IOException {
    Revision revision =
        CanonicalJson.MAPPER.readValue(stored("revision-" + name + ".json"), Revision.class);

    assertThat(revision.name()).isEqualTo(name);
  }

  @Test
  void derivesTheSameRevisionFromTheSameSpecAndCertificates() throws IOException {
    ClusterRecord record = ClusterRecord.read(stored("ledger-tls.json"));
    Certificates certificates =
        Certificates.FORMAT.read(
            stored("certificates.json"), CanonicalJson.MAPPER, IOException::new);
    ClusterSpec spec = record.accepted().orElseThrow().spec();
    String credential = record.revision("1cc31ad1bc").credential();

    Revision derived =
        Revision.of(spec, Engines.named("zookeeper"), "", "", credential)
            .secured(
                record.levelFor(spec),
                spec.tls(),
                false,
                certificates.stamp(),
                certificates.expiresAt());

    assertThat(derived.name()).isEqualTo("1cc31ad1bc");
    assertWhole(CanonicalJson.write(certificates), stored("certificates.json"));
  }

  @Test
  void opensAnElectionRecordWhole() throws IOException {
    LeaderRecord record = LeaderRecord.decode(stored("election-record.json"));

    assertThat(record.holder().identity()).startsWith("web-1_");
    assertWhole(record.encode(), stored("election-record.json"));
  }

  @Test
  void takesACompleteBackupForASource() throws IOException {
    assertThat(Json.convert(Json.parse(stored("backup-status.json")), BackupStatus.class).source())
        .isPresent();
  }

  record Third(int format, String name, int size) {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"format\": 1, \"title\": \"a\"}",
        "{\"format\": 2, \"name\": \"a\"}",
        "{\"format\": 3, \"name\": \"a\", \"size\": 3}"
      })
  void migratesAnOlderFormatStepByStep(String text) throws IOException {
    var format =
        new StoredFormat<>(
            Third.class,
            List.of(
                first -> first.set("name", first.remove("title")),
                second -> second.put("size", 3)));

    assertThat(format.read(text, CanonicalJson.MAPPER, IOException::new))
        .isEqualTo(new Third(3, "a", 3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"format\": 3}", "{}", "[]", "not json", "{\"format\": 1}"})
  void refusesALaterFormatAndWhatItCannotRead(String text) {
    assertThatThrownBy(() -> ClusterRecord.read(text))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("status.ledger");
  }
}
