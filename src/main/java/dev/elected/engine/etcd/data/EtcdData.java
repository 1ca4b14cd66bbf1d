package dev.elected.engine.etcd.data;

import dev.elected.api.Refusal;
import dev.elected.engine.Release;
import dev.elected.engine.data.DamagedDataException;
import dev.elected.engine.data.Disks;
import dev.elected.engine.data.EngineData;
import dev.elected.engine.data.LogPosition;
import dev.elected.engine.data.MemberEndpoint;
import dev.elected.engine.data.Mounts;
import dev.elected.engine.data.RestoreTarget;
import dev.elected.support.LocalFiles;
import dev.elected.support.TokenFloor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** etcd's database and log. Its own restore tool founds the new cluster. */
public final class EtcdData implements EngineData {
  /** A revision from the clock is past this many margins, and then terms no longer begin again. */
  private static final long LAST_FOUNDING = 1000;

  private static final String SNAPSHOT = "snapshot.db";

  @Override
  public boolean capturesFromDisk() {
    return false;
  }

  @Override
  public Point capture(MemberEndpoint member, Disks disks, Path into) throws IOException {
    SnapshotCall.save(member, into.resolve(SNAPSHOT));
    return new Point(Database.verify(into.resolve(SNAPSHOT)).revision(), null);
  }

  @Override
  public void checkRelease(Release release) {
    if (release.isBefore(3, 4, 27) || (release.minor() == 5 && release.isBefore(3, 5, 10))) {
      throw Refusal.version(
          "etcd "
              + release
              + " cannot raise the revision of restored data, so old fencing tokens could come again. Restore and recovery need 3.4.27, 3.5.10 or later.");
    }
  }

  @Override
  public Map<String, String> recognize(List<String> names) throws DamagedDataException {
    if (names.size() != 1) {
      throw new DamagedDataException(
          "the location is no backup, and not the one file of an etcd snapshot");
    }
    return Map.of(names.get(0), SNAPSHOT);
  }

  @Override
  public List<Path> contents(Disks disks) {
    return disks.hasLogDisk() ? List.of(home(disks), wal(disks)) : List.of(home(disks));
  }

  /**
   * Ranked as Raft ranks logs. On a disk whose terms began again at its founding, the revision
   * shows that.
   */
  @Override
  public Optional<LogPosition> survey(Disks disks, RestoreTarget target) throws IOException {
    var log = new RaftLog();
    Wal.read(Wal.files(wal(disks)), log);
    if (log.lastIndex() == 0) {
      return Optional.empty();
    }
    if (!Files.exists(database(disks))) {
      throw new DamagedDataException("it has a log and no database");
    }
    long founding =
        Math.min(
            LAST_FOUNDING, Database.read(database(disks)).revision() / TokenFloor.REVISION_MARGIN);
    return Optional.of(new LogPosition(founding, log.lastTerm(), log.lastIndex()));
  }

  @Override
  public void draftFromBackup(Mounts mounts, RestoreTarget target) throws IOException {
    Optional<Release> wrote = Database.verify(source(mounts, false)).clusterVersion();
    if (wrote.isPresent() && wrote.get().compareTo(target.release()) > 0) {
      throw Refusal.version(
          "The snapshot is from etcd %d.%d, which etcd %s cannot read. Raise spec.version."
              .formatted(wrote.get().major(), wrote.get().minor(), target.release()));
    }
    LocalFiles.createDirectories(mounts.draft(target.logDisk()).log());
  }

  @Override
  public void draftFromSurvivor(Mounts mounts, RestoreTarget target) throws IOException {
    Disks disks = mounts.disks(target.logDisk());
    replay(mounts).prepare(home(disks).resolve("member/snap"), Wal.files(wal(disks)));
    LocalFiles.createDirectories(mounts.draft(target.logDisk()).log());
  }

  @Override
  public List<Tool> tools(RestoreTarget target, boolean fromSurvivor) {
    Mounts mounts = Mounts.IN_A_POD;
    Disks draft = mounts.draft(target.logDisk());
    String name = target.addresses().member(target.member());
    String program = target.release().isBefore(3, 5, 0) ? "etcdctl" : "etcdutl";
    List<String> command =
        List.of(
            "/usr/local/bin/" + program,
            "snapshot",
            "restore",
            source(mounts, fromSurvivor).toString(),
            "--skip-hash-check=" + fromSurvivor,
            "--data-dir=" + home(draft),
            "--wal-dir=" + wal(draft),
            "--name=" + name,
            "--initial-cluster=" + name + "=" + target.peerUrl(),
            "--initial-advertise-peer-urls=" + target.peerUrl(),
            "--initial-cluster-token=" + target.token(),
            "--bump-revision=1",
            "--mark-compacted");
    var restore = new Tool(program, command);
    return fromSurvivor
        ? List.of(new Tool("etcd", replay(mounts).command()), restore)
        : List.of(restore);
  }

  @Override
  public String approveDraft(Mounts mounts, RestoreTarget target, boolean fromSurvivor)
      throws IOException {
    if (fromSurvivor) {
      replay(mounts).requireFinished();
    }
    long before = Database.read(source(mounts, fromSurvivor)).revision();
    long term =
        fromSurvivor ? survey(mounts.disks(target.logDisk()), target).orElseThrow().term() : 0;
    var floor = new TokenFloor(Instant.now());
    long after = floor.revisionAfter(before + 1);
    Disks draft = mounts.draft(target.logDisk());
    var cluster = new NewCluster(database(draft), wal(draft));
    cluster.raiseRevision(after);
    if (!mounts.password().isEmpty()) {
      cluster.setRootPassword(mounts.password());
    }
    cluster.raiseTerm(floor.termAfter(Math.max(term, target.lastTerm())));
    return "holds the data through revision " + before + ", and goes on from revision " + after;
  }

  private static Replay replay(Mounts mounts) {
    return new Replay(mounts.scratch().resolve("replay"));
  }

  private static Path source(Mounts mounts, boolean fromSurvivor) {
    return fromSurvivor ? replay(mounts).database() : mounts.files().resolve(SNAPSHOT);
  }

  private static Path home(Disks disks) {
    return disks.data().resolve("etcd");
  }

  private static Path database(Disks disks) {
    return home(disks).resolve("member/snap/db");
  }

  private static Path wal(Disks disks) {
    return disks.hasLogDisk() ? disks.log().resolve("etcd-wal") : home(disks).resolve("member/wal");
  }
}
