package dev.elected.e2e.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.api.backup.BackupDestination;
import dev.elected.backup.job.Task;
import dev.elected.backup.job.TaskResult;
import dev.elected.e2e.support.Wait;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Stored;
import dev.elected.support.LocalFiles;
import dev.elected.support.TokenFloor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One backup of a real server under load, and what can be restored from it. It needs no Kubernetes.
 */
@ParameterizedClass
@ValueSource(strings = {"zookeeper 3.8.6", "zookeeper 3.9.4", "etcd 3.5.16"})
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LocalBackupTest {
  private static final BackupDestination WHOLE = LocalPods.onClaim("a $(b) c/whole");
  private static final BackupDestination ALTERED = LocalPods.onClaim("altered");

  private static final String GROUP = "/elected/ns/group/" + new UUID(1, 1);
  private static final Pattern MISMATCH =
      Pattern.compile("Digests are not matching.*Value:([0-9]+)");

  @TempDir static Path top;
  @Parameter String server;

  private Path home;
  private LocalPods pods;
  private LocalMember source;
  private Load load;
  private TaskResult.Taken taken;
  private Stored.Lock lock;
  private long point;
  private Path altered;
  private LocalMember target;

  @BeforeParameterizedClassInvocation
  void backUpUnderLoad(String of) throws Exception {
    home = top.resolve(of.replace(' ', '-'));
    pods = new LocalPods(home);
    source = LocalMember.of(of, home.resolve("source"), 1, false);
    try (LocalMember running = source) {
      LocalMember.found(running);
      try (var stores = running.groupStores()) {
        lock =
            stores
                .open(GROUP)
                .replace(Stored.MISSING, LeaderRecord.BLANK.next().withTerm(1))
                .orElseThrow()
                .lock();
      }
      load = new Load(running);
      long before = load.awaitWrites(700);
      TaskResult result = pods.take(running, WHOLE);
      load.close();
      taken = result.taken();
      assertThat(taken).as(result.message()).isNotNull();
      point =
          taken.point().zxid() == null
              ? taken.point().revision()
              : Long.decode(taken.point().zxid());
      assertThat(point).as("the last write in the backup").isGreaterThanOrEqualTo(before);
    }
  }

  @BeforeEach
  void copyTheBackup() throws IOException {
    altered = pods.store.resolve(ALTERED.directory());
    FileUtils.deleteDirectory(altered.toFile());
    LocalFiles.copy(pods.store.resolve(WHOLE.directory()), altered);
    target = LocalMember.of(server, Files.createTempDirectory(home, "target"), 1, true);
  }

  @AfterEach
  void stopTheTarget() {
    target.close();
  }

  @Test
  void restoresExactlyTheReportedPointOnceAndWithAMargin() throws Exception {
    TaskResult first = pods.restore(target, "t1", WHOLE);
    assertThat(first).returns(TaskResult.Ending.DONE, TaskResult::ending);
    Map<Path, Long> installed = LocalPods.contents(target.home);
    assertThat(pods.restore(target, "t1", WHOLE)).isEqualTo(first);
    assertThat(pods.restore(target, "t2", WHOLE).message()).contains("never overwrites");
    assertThat(LocalPods.contents(target.home)).isEqualTo(installed);

    target.resume();
    try (var client = target.connect()) {
      assertThat(client.read()).isEqualTo(load.asOf(point));
      assertThat(client.commit(Map.of("new", ""), Map.of()))
          .isGreaterThan(point + TokenFloor.REVISION_MARGIN);
    }
    assertThat(target.voters()).isOne();
    assertDigestsMatch(Files.readString(target.home.resolve("output")));
  }

  /**
   * ZooKeeper checks the whole tree against each transaction's digest. A snapshot's own digest is
   * that of the last finished transaction, though it may hold half of the next, so it decides only
   * where no transaction follows.
   */
  private void assertDigestsMatch(String output) {
    assertThat(output).doesNotContain("First digest mismatch on txn");
    assertThat(MISMATCH.matcher(output).results().map(found -> Long.valueOf(found.group(1))))
        .as("the zxids at which a digest did not match")
        .allMatch(zxid -> zxid < point);
  }

  @Test
  void aSecondRestoreGoesOnAboveTheFirstAndNeitherHonoursAnOldLock() throws Exception {
    long last = 0;
    for (String token : List.of("first", "second")) {
      try (LocalMember copy =
          LocalMember.of(server, Files.createTempDirectory(home, token), 1, false)) {
        assertThat(pods.restore(copy, token, WHOLE))
            .returns(TaskResult.Ending.DONE, TaskResult::ending);
        assertThat(pods.survey(copy).position().term()).isGreaterThan(TokenFloor.TERM_MARGIN);
        copy.resume();
        try (var client = copy.connect();
            var stores = copy.groupStores()) {
          assertThat(client.commit(Map.of("a", ""), Map.of())).isGreaterThan(last);
          last = client.commit(Map.of("b", ""), Map.of());
          Stored group = stores.open(GROUP).read();
          assertThat(group.record().term()).isOne();
          assertThat(group.lock()).isNotEqualTo(lock);
        }
        // ZooKeeper's epoch comes from the clock's seconds, and a real restore takes several.
        Wait.lasting(
            Duration.ofSeconds(server.startsWith("etcd") || token.equals("second") ? 0 : 2));
      }
    }
  }

  @Test
  void unpacksASnapshotOrNamesTheFileThatIsNone() throws Exception {
    assumeTrue(server.startsWith("etcd"));
    try (var packed =
        new GZIPOutputStream(Files.newOutputStream(pods.store.resolve("mine.db.gz")))) {
      Files.copy(altered.resolve("snapshot.db"), packed);
    }
    Files.copy(pods.store.resolve("mine.db.gz"), pods.store.resolve("mine.zip"));

    assertThat(pods.restore(target, "t", LocalPods.onClaim("mine.zip")).message())
        .contains("mine.zip", "compressed")
        .doesNotContain("snapshot.db");
    assertThat(pods.restore(target, "t", LocalPods.onClaim("mine.db.gz")))
        .returns(TaskResult.Ending.DONE, TaskResult::ending);
  }

  @Test
  void reportsTheSameBackupWhenAskedAgain() throws Exception {
    assertThat(pods.take(source, ALTERED).taken()).isEqualTo(taken);
    assertThat(altered.resolve("manifest.json"))
        .hasDigest("SHA-256", taken.checksum().substring("sha256:".length()));
  }

  @Test
  void leavesNothingBehindWhenTheMemberIsDown() throws Exception {
    assertThat(pods.take(source, LocalPods.onClaim("failed")).ending())
        .isEqualTo(TaskResult.Ending.FAILED);
    assertThat(pods.store.resolve("failed")).doesNotExist();
  }

  @Test
  void refusesEveryCorruptOrTruncatedFileWithOrWithoutAManifest() throws Exception {
    for (boolean plain : List.of(false, true)) {
      if (plain) {
        Files.delete(altered.resolve("manifest.json"));
      }
      for (Path file : LocalFiles.below(altered)) {
        byte[] sound = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(sound, sound.length - 20));
        assertRefused(
            file.endsWith("manifest.json") ? "damaged" : plain ? "cut short" : "should have");
        if (!file.endsWith("manifest.json")) {
          byte[] corrupt = sound.clone();
          corrupt[sound.length - 50] ^= 1;
          Files.write(file, corrupt);
          assertRefused("corrupt");
        }
        Files.write(file, sound);
      }
    }
  }

  @Test
  void refusesABackupThatIsUnfinishedOrOfALaterFormat() throws Exception {
    Path manifest = altered.resolve("manifest.json");
    Files.writeString(manifest, Files.readString(manifest).replace("\"format\":1", "\"format\":2"));
    assertRefused("later release");
    Files.move(manifest, altered.resolve("INCOMPLETE"));
    assertRefused("never finished");
    assertThat(pods.run(Task.erase(LocalPods.onClaim("later"), List.of(ALTERED)), source).ending())
        .isEqualTo(TaskResult.Ending.DONE);
    assertThat(altered).doesNotExist();
    assertRefused("nothing at");
  }

  @Test
  void refusesTheOtherEnginesData() throws Exception {
    target =
        LocalMember.of(
            server.startsWith("etcd") ? "zookeeper 3.9.4" : "etcd 3.5.16", target.home, 1, true);
    assertRefused("is a backup of " + taken.engine());
    Files.delete(altered.resolve("manifest.json"));
    assertRefused("is no backup");
  }

  @Test
  void takesTheFilesOfAServerThatTheOperatorNeverRan() throws Exception {
    boolean etcd = server.startsWith("etcd");
    LocalFiles.copy(
        etcd ? altered.resolve("snapshot.db") : source.disks.data(), pods.store.resolve("plain"));
    assertThat(pods.restore(target, "t", LocalPods.onClaim("plain")))
        .returns(TaskResult.Ending.DONE, TaskResult::ending);
    target.resume();
    try (var client = target.connect()) {
      assertThat(client.read()).isEqualTo(load.asOf(etcd ? point : Long.MAX_VALUE));
    }
  }

  @Test
  void restoresWhatAnEarlierReleaseBackedUp() throws Exception {
    LocalFiles.copy(
        Path.of("src/test/resources/format-1/backup-" + taken.engine()), pods.store.resolve("old"));
    assumeFalse(server.endsWith("3.8.6"), "the backup is of a later ZooKeeper");

    assertThat(pods.restore(target, "t", LocalPods.onClaim("old")))
        .returns(TaskResult.Ending.DONE, TaskResult::ending);

    target.resume();
    assertThat(target.voters()).isOne();
  }

  private void assertRefused(String cause) throws Exception {
    TaskResult outcome = pods.restore(target, "t", ALTERED);
    assertThat(outcome).returns(TaskResult.Ending.REFUSED, TaskResult::ending);
    assertThat(outcome.message()).contains(cause);
    assertThat(LocalPods.contents(target.home)).isEmpty();
  }
}
