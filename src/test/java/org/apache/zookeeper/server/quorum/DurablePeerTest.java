package org.apache.zookeeper.server.quorum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.quorum.QuorumPeer.SyncMode;
import org.apache.zookeeper.server.quorum.QuorumPeer.ZabState;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.apache.zookeeper.util.ServiceUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A former leader that has logged two writes, and has been told to drop the second. */
class DurablePeerTest {
  @TempDir File disk;
  private DurablePeer peer;
  private ZKDatabase database;

  @BeforeEach
  void truncate() throws Exception {
    var config = new QuorumPeerConfig();
    config.dataDir = disk;
    config.dataLogDir = disk;
    peer = new DurablePeer(config);
    peer.setTxnFactory(new FileTxnSnapLog(disk, disk));
    database = new ZKDatabase(peer.getTxnFactory());
    peer.setZKDatabase(database);
    database.loadDataBase();
    database.append(create(1));
    database.append(create(2));
    database.commit();

    peer.setZabState(ZabState.SYNCHRONIZATION);
    peer.setSyncMode(SyncMode.TRUNC);
    assertThat(database.truncateLog(1)).isTrue();
  }

  @AfterEach
  void close() throws IOException {
    ServiceUtils.setSystemExitProcedure(ServiceUtils.SYSTEM_EXIT);
    database.close();
  }

  @Test
  void votesWithWhatItHasStoredIfItLosesItsLeaderWhileItCatchesUp() {
    Request committed = create(3);
    database.processTxn(committed.getHdr(), committed.getTxn(), null);
    assertThat(peer.getLastLoggedZxid()).isEqualTo(3);

    peer.setFollower(null);

    assertThat(peer.getLastLoggedZxid()).isEqualTo(1);
  }

  @Test
  void votesWithWhatItHasLoggedIfItLosesItsLeaderBeforeItAppliesThat() throws IOException {
    database.append(create(2));
    database.commit();
    peer.setSyncMode(SyncMode.NONE);

    peer.setFollower(null);

    assertThat(peer.getLastLoggedZxid()).isEqualTo(2);
  }

  @Test
  void keepsItsDataInMemoryIfItLosesItsLeaderWhileItOnlyLogsWhatItMissed() {
    peer.setSyncMode(SyncMode.DIFF);

    peer.setFollower(null);

    assertThat(database.isInitialized()).isTrue();
  }

  @Test
  void endsIfItCannotWriteItsLog() {
    List<Integer> exits = new ArrayList<>();
    ServiceUtils.setSystemExitProcedure(exits::add);
    assertThat(new File(disk, "version-2/log.2").mkdir()).isTrue();

    assertThatIOException().isThrownBy(() -> database.append(create(2)));

    assertThat(exits).containsExactly(1);
  }

  @Test
  void keepsASnapshotIfWritingItAgainFails() throws IOException {
    peer.getTxnFactory().save(database.getDataTree(), new ConcurrentHashMap<>(), false);
    var failing =
        new DataTree() {
          @Override
          public void serialize(OutputArchive archive, String tag) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    failing.lastProcessedZxid = 1;

    assertThatThrownBy(() -> peer.getTxnFactory().save(failing, new ConcurrentHashMap<>(), false))
        .hasMessage("No space left on device");

    assertThat(peer.getTxnFactory().findMostRecentSnapshot()).hasName("snapshot.1");
    assertThat(new File(disk, "version-2/draft")).doesNotExist();
  }

  private static Request create(long zxid) {
    return new Request(
        0,
        0,
        OpCode.create,
        new TxnHeader(0, 0, zxid, 0, OpCode.create),
        new CreateTxn("/" + zxid, new byte[0], Ids.OPEN_ACL_UNSAFE, false, -1),
        zxid);
  }
}
