package org.apache.zookeeper.server.persistence;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.ExitCode;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.util.ZxidUtils;
import org.apache.zookeeper.util.ServiceUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * ZooKeeper's own snapshots and logs, written so that they outlast a kill or a power cut. It is in
 * ZooKeeper's package because the writer of snapshots cannot be replaced from outside.
 */
public final class DurableSnapLog extends FileTxnSnapLog {
  private static final Logger LOG = LoggerFactory.getLogger(DurableSnapLog.class);

  private final BooleanSupplier leading;
  private boolean restored;

  public DurableSnapLog(File logs, File snapshots, BooleanSupplier leading) throws IOException {
    super(logs, snapshots);
    this.leading = leading;
    snapLog = new AtomicSnapshots(snapDir, leading);
  }

  /** Syncs a file or a directory. */
  public static void sync(File file) throws IOException {
    try (FileChannel channel = FileChannel.open(file.toPath())) {
      channel.force(true);
    }
  }

  @Override
  public long restore(DataTree tree, Map<Long, Integer> sessions, PlayBackListener listener)
      throws IOException {
    long zxid = super.restore(tree, sessions, listener);
    if (!restored) {
      restored = true;
      dropEpochIfOlderThan(ZxidUtils.getEpochFromZxid(zxid));
    }
    return zxid;
  }

  @Override
  public boolean append(Request request) throws IOException {
    try {
      return super.append(request);
    } catch (IOException e) {
      throw exitFor(e);
    }
  }

  @Override
  public void commit() throws IOException {
    try {
      super.commit();
    } catch (IOException e) {
      throw exitFor(e);
    }
  }

  @Override
  public void rollLog() throws IOException {
    try {
      super.rollLog();
    } catch (IOException e) {
      throw exitFor(e);
    }
  }

  /**
   * ZooKeeper would rejoin with the same open file, which by then may be torn, deleted or left out
   * of its syncs, and acknowledge writes into it.
   */
  private static IOException exitFor(IOException failure) {
    LOG.error("Cannot write the log, so the server ends: {}", failure.toString());
    ServiceUtils.requestSystemExit(ExitCode.UNEXPECTED_ERROR.getValue());
    return failure;
  }

  /** Unsynced, the writes that a former leader drops could come back. */
  @Override
  public boolean truncateLog(long zxid) {
    boolean truncated = super.truncateLog(zxid);
    try {
      snapLog = new AtomicSnapshots(snapDir, leading);
      for (File log : getSnapshotLogs(zxid)) {
        sync(log);
      }
      sync(dataDir);
      return truncated;
    } catch (IOException e) {
      LOG.error("Cannot sync the truncated log", e);
      return false;
    }
  }

  /**
   * A follower stores what it has missed before it stores the leader's epoch, and cannot start if
   * it ends in between. With no such file, it takes the epoch of its last transaction.
   */
  private void dropEpochIfOlderThan(long epoch) throws IOException {
    Path stored = snapDir.toPath().resolve(QuorumPeer.CURRENT_EPOCH_FILENAME);
    if (Files.exists(stored) && Long.parseLong(Files.readString(stored).strip()) < epoch) {
      LOG.warn("The server ended while it caught up, so its epoch is taken from its data");
      Files.delete(stored);
    }
  }
}
