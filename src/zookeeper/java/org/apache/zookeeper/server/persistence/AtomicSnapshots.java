package org.apache.zookeeper.server.persistence;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.zookeeper.server.DataTree;
import org.slf4j.LoggerFactory;

/**
 * Gives a snapshot its name only once it is complete and synced.
 *
 * <p>ZooKeeper writes most snapshots in place and never syncs them. Yet one can be a member's only
 * record of what it got from a leader, and a purge deletes all that the last three replace.
 */
final class AtomicSnapshots extends FileSnap {
  private final Path draft;
  private final BooleanSupplier leading;
  private CompletableFuture<?> publishing = CompletableFuture.completedFuture(null);

  AtomicSnapshots(File directory, BooleanSupplier leading) throws IOException {
    super(directory);
    this.draft = directory.toPath().resolve("draft");
    this.leading = leading;
    Files.deleteIfExists(draft);
  }

  @Override
  public synchronized void serialize(
      DataTree tree, Map<Long, Integer> sessions, File snapshot, boolean sync) throws IOException {
    publishing.join();
    try {
      super.serialize(tree, sessions, draft.toFile(), false);
      lastSnapshotInfo =
          new SnapshotInfo(
              Util.getZxidFromName(snapshot.getName(), SNAPSHOT_FILE_PREFIX),
              lastSnapshotInfo.timestamp);
      // A leader has all of it on disk already, and its election would wait for the sync.
      if (!sync && leading.getAsBoolean()) {
        publishing = CompletableFuture.runAsync(() -> publishOrLog(snapshot));
      } else {
        publish(snapshot);
      }
    } catch (IOException e) {
      // The disk may be full.
      Files.deleteIfExists(draft);
      throw e;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    publishing.join();
    super.close();
  }

  private void publish(File snapshot) throws IOException {
    DurableSnapLog.sync(draft.toFile());
    Files.move(draft, snapshot.toPath(), ATOMIC_MOVE);
    DurableSnapLog.sync(snapDir);
  }

  private void publishOrLog(File snapshot) {
    try {
      publish(snapshot);
    } catch (IOException e) {
      LoggerFactory.getLogger(AtomicSnapshots.class).error("Cannot store {}", snapshot, e);
    }
  }
}
