package dev.elected.engine.zookeeper.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.engine.data.DamagedDataException;
import dev.elected.engine.data.Disks;
import dev.elected.engine.data.RestoreTarget;
import dev.elected.support.LocalFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.TxnHeader;

/**
 * Makes a history that of a new ensemble of one, by ending it as a leader of a far later epoch
 * would have: with a reconfiguration. That raises zxids and the configuration's version above any
 * that an old member holds, and keeps clients from reading the old servers in /zookeeper/config.
 */
final class NewEnsemble {
  static final long EPOCH_MARGIN = 10_000;

  private NewEnsemble() {}

  static void complete(Disks draft, RestoreTarget target, long highestEpoch) throws IOException {
    long epoch = Math.max(highestEpoch, target.lastTerm()) + EPOCH_MARGIN;
    if (epoch > Integer.MAX_VALUE - EPOCH_MARGIN) {
      throw new DamagedDataException(
          "epoch " + (epoch - EPOCH_MARGIN) + " is too high to be raised");
    }
    long zxid = Zxids.of(epoch, 1);
    String version = Long.toHexString(zxid);
    String server = target.peerUrl() + "\n";

    var bytes = new ByteArrayOutputStream();
    var archive = BinaryOutputArchive.getArchive(bytes);
    new TxnHeader(0, 0, zxid, System.currentTimeMillis(), ZooDefs.OpCode.reconfig)
        .serialize(archive, "");
    new SetDataTxn(ZooKeeperData.CONFIG_NODE, (server + "version=" + version).getBytes(UTF_8), -1)
        .serialize(archive, "");
    try (var log = new TxnLog.Writer(ZooKeeperData.logs(draft))) {
      log.append(new TxnLog.Txn(ByteBuffer.wrap(bytes.toByteArray())));
    }

    for (String name : ZooKeeperData.EPOCH_FILES) {
      LocalFiles.write(ZooKeeperData.snapshots(draft).resolve(name), Long.toString(epoch));
    }
    LocalFiles.write(draft.data().resolve("conf/zoo.cfg.dynamic." + version), server);
    for (Path mark : ZooKeeperData.marks(draft)) {
      LocalFiles.write(mark, ZooKeeperData.mark(target) + "\n");
    }
  }
}
