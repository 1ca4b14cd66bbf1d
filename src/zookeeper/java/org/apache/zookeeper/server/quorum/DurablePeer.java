package org.apache.zookeeper.server.quorum;

import java.io.IOException;
import java.io.UncheckedIOException;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.server.persistence.DurableSnapLog;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.slf4j.LoggerFactory;

/** A member that keeps its promises through a power cut. Its files are ZooKeeper's own. */
class DurablePeer extends QuorumPeer {
  private final QuorumPeerConfig config;

  DurablePeer(QuorumPeerConfig config) throws SaslException {
    this.config = config;
  }

  @Override
  public void setTxnFactory(FileTxnSnapLog plain) {
    try {
      super.setTxnFactory(
          new DurableSnapLog(config.getDataLogDir(), config.getDataDir(), () -> leader != null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A member votes with what it has in memory. If a follower loses its leader while it catches up,
   * that can be more than it has stored, or less. ZooKeeper sees to this only during a whole copy.
   */
  @Override
  protected synchronized void setFollower(Follower follower) {
    super.setFollower(follower);
    if (follower == null && wasToStoreASnapshot()) {
      getZkDb().clear();
      setSyncMode(SyncMode.NONE);
    } else if (follower == null && getZabState() == ZabState.SYNCHRONIZATION) {
      applyWhatIsLogged();
    }
  }

  /** 3.8 stores the leader's epoch before it applies what it has missed. */
  private void applyWhatIsLogged() {
    try {
      getZkDb().fastForwardDataBase();
    } catch (IOException e) {
      LoggerFactory.getLogger(DurablePeer.class).error("Cannot read the log; reloading", e);
      getZkDb().clear();
    }
  }

  /** Until that is stored, it catches up in memory alone. */
  private boolean wasToStoreASnapshot() {
    return getSyncMode() == SyncMode.DIFF
        ? getTxnFactory().shouldForceWriteInitialSnapshotAfterLeaderElection()
        : getSyncMode() != SyncMode.NONE;
  }

  /** ZooKeeper renames an epoch's file into place, and does not sync the directory. */
  @Override
  public void setAcceptedEpoch(long epoch) throws IOException {
    super.setAcceptedEpoch(epoch);
    DurableSnapLog.sync(getTxnFactory().getSnapDir());
  }

  @Override
  public void setCurrentEpoch(long epoch) throws IOException {
    super.setCurrentEpoch(epoch);
    DurableSnapLog.sync(getTxnFactory().getSnapDir());
  }
}
