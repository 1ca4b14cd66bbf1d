package dev.elected.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.api.LocalRef;
import dev.elected.api.Refusal;
import dev.elected.api.backup.BackupDestination;
import dev.elected.api.backup.BackupSchedule;
import dev.elected.api.backup.BackupSpec;
import dev.elected.api.backup.BackupStatus;
import dev.elected.api.backup.BackupSummary;
import dev.elected.api.backup.ElectedBackup;
import dev.elected.engine.Release;
import dev.elected.engine.all.Engines;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulePolicyTest {
  private static final BackupDestination CLAIM =
      new BackupDestination(null, new BackupDestination.Claim("b"), null);
  private static final ObjectMeta CLUSTER =
      new ObjectMetaBuilder()
          .withNamespace("ns")
          .withName("zk")
          .withUid("u")
          .withCreationTimestamp("2026-03-01T10:30:00Z")
          .build();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @hourly     | UTC          | 01T10:59:59 |
          @hourly     | UTC          | 01T11:00:00 | zk-20260301-1100
          @hourly     | UTC          | 03T07:20:00 | zk-20260303-0700
          * * * * *   | UTC          | 01T10:31:59 | zk-20260301-1031
          0 3 * * *   | Europe/Paris | 02T02:00:01 | zk-20260302-0200
          0 3 * * *   | Europe/Paris | 30T01:00:00 | zk-20260330-0100
          5 4 * * MON | UTC          | 08T00:00:00 | zk-20260302-0405
          """)
  void makesUpOnlyForTheLatestTimeSinceTheClusterWasMade(
      String cron, String zone, String now, String name) {
    var policy = new SchedulePolicy(new BackupSchedule(cron, zone, 1, null, CLAIM), List.of());
    assertThat(policy.due(CLUSTER, null, at(now)).map(backup -> backup.getMetadata().getName()))
        .isEqualTo(Optional.ofNullable(name));
  }

  @Test
  void takesEachTimeOnceEvenIfItsBackupWasDeleted() {
    ElectedBackup taken = backup(11, "Complete");
    assertThat(hourly(1, taken).due(CLUSTER, null, at("01T11:30:00"))).isEmpty();
    BackupSummary remembered = BackupSummary.of(List.of(), BackupSummary.of(List.of(taken), null));
    assertThat(hourly(1).due(CLUSTER, remembered, at("01T11:30:00"))).isEmpty();
    assertThat(hourly(1).due(CLUSTER, remembered, at("01T12:00:00"))).isPresent();
  }

  @ParameterizedTest
  @CsvSource({
    "zk-20260301-1100, zk, true",
    "zk-20260301-1200, zk, false",
    "zk-20260301-1000, zk, false",
    "zk-20260301-1100, other, false",
    "copy, zk, false"
  })
  void takesForItsOwnOnlyWhatItWouldHaveMadeAtThatTime(String name, String cluster, boolean own) {
    ElectedBackup backup = backup(11, "Complete");
    backup.getMetadata().setName(name);
    backup.setSpec(new BackupSpec(new LocalRef(cluster), CLAIM, null));

    assertThat(hourly(1).isOwn(CLUSTER, backup)).isEqualTo(own);
    backup.setSpec(new BackupSpec(new LocalRef(cluster), CLAIM.resolve("elsewhere"), null));
    assertThat(hourly(1).isOwn(CLUSTER, backup)).isFalse();
  }

  /** The first of March 2026 is a Sunday. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 */24 * * *         | 2026-03-02T00:00:00Z
      */90 * * * *         | 2026-03-01T11:00:00Z
      ' 0  3 ? * *  '      | 2026-03-02T03:00:00Z
      40/10 * * * *        | 2026-03-01T10:40:00Z
      0 0 15 * wed         | 2026-03-04T00:00:00Z
      0 0 */10 * 1-5/3     | 2026-03-02T00:00:00Z
      0 0 * Apr-JUN 7      | 2026-04-05T00:00:00Z
      0 9 * * sat-sun      | 2026-03-07T09:00:00Z
      0 0 29 2 *           | 2028-02-29T00:00:00Z
      @midnight            | 2026-03-02T00:00:00Z
      @annually            | 2027-01-01T00:00:00Z
      @every 1h30m         | 2026-03-01T12:00:00Z
      """)
  void readsAScheduleAsACronJobDoes(String cron, Instant next) {
    var schedule = new CronSchedule(new BackupSchedule(cron, null, 1, null, CLAIM));

    assertThat(schedule.after(at("01T10:30:00"))).contains(next);
    assertThat(schedule.latest(next.plusSeconds(59))).contains(next);
  }

  @Test
  void waitsForTheBackupBefore() {
    assertThat(hourly(1, backup(11, "Running")).due(CLUSTER, null, at("01T12:00:00"))).isEmpty();
  }

  @Test
  void failuresNeverPushOutAGoodBackup() {
    SchedulePolicy policy =
        hourly(
            2,
            backup(11, "Complete"),
            backup(12, "Complete"),
            backup(13, "Complete"),
            backup(14, "Failed"),
            backup(15, "Failed"),
            backup(16, "Failed"),
            backup(17, "Failed"),
            backup(18, "Running"));
    assertThat(policy.expired())
        .map(backup -> backup.getMetadata().getName())
        .containsExactly("b11", "b14");
    BackupSummary summary = BackupSummary.of(policy.made(), null);
    assertThat(summary.lastSuccess().name()).isEqualTo("b13");
    assertThat(summary.lastFailure().name()).isEqualTo("b17");
  }

  @ParameterizedTest
  @CsvSource({
    "61 * * * *, UTC, schedule",
    "0 0 30 2 *, UTC, never comes",
    "a b c d e, UTC, schedule",
    "*/0 * * * *, UTC, schedule",
    "@every 5s, UTC, a minute or more",
    "CRON_TZ=UTC 0 0 * * *, UTC, timeZone",
    "0 0 0 * * *, UTC, five fields",
    "@daily, Mars/Base, timeZone"
  })
  void refusesAScheduleThatCannotBeKept(String cron, String zone, String cause) {
    assertThat(CronSchedule.refusalOf(new BackupSchedule(cron, zone, 1, null, CLAIM)).orElseThrow())
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"kudu, 1.18.1, tablet servers", "etcd, 3.4.26, fencing", "etcd, 3.5.9, fencing"})
  void refusesReleasesThatCannotBeRestored(String engine, String version, String cause) {
    assertThatThrownBy(
            () -> Engines.data(engine).checkRelease(Release.parse(version).orElseThrow()))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }

  private static SchedulePolicy hourly(int keep, ElectedBackup... made) {
    return new SchedulePolicy(
        new BackupSchedule("@hourly", null, keep, null, CLAIM), List.of(made));
  }

  private static ElectedBackup backup(int hour, String state) {
    Instant time = at("01T" + hour + ":00:01");
    var backup = new ElectedBackup();
    backup.setMetadata(
        new ObjectMetaBuilder()
            .withName("b" + hour)
            .withUid("12345678")
            .withGeneration(1L)
            .withCreationTimestamp(time.toString())
            .build());
    backup.setSpec(new BackupSpec(new LocalRef("zk"), CLAIM, null));
    backup.setStatus(
        Json.convert(
            Json.object()
                .put("state", state)
                .put("scheduledBy", "u")
                .put("completionTime", state.equals("Running") ? null : time.toString())
                .set("conditions", Json.parse("[]")),
            BackupStatus.class));
    return backup;
  }

  private static Instant at(String dayAndTime) {
    return Instant.parse("2026-03-" + dayAndTime + "Z");
  }
}
