package org.apache.zookeeper.server.quorum;

import java.io.IOException;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.server.admin.AdminServer.AdminServerException;
import org.apache.zookeeper.util.ServiceUtils;
import org.slf4j.LoggerFactory;

/** Starts ZooKeeper as its own main class does, with a {@link DurablePeer}. */
public class DurablePeerMain extends QuorumPeerMain {
  QuorumPeerConfig config;

  public static void main(String[] arguments) {
    new DurablePeerMain().runAndExit(arguments);
  }

  final void runAndExit(String[] arguments) {
    try {
      prepare();
      initializeAndRun(arguments);
      ServiceUtils.requestSystemExit(0);
    } catch (Exception | LinkageError e) {
      LoggerFactory.getLogger(QuorumPeerMain.class).error("Exiting abnormally", e);
      ServiceUtils.requestSystemExit(1);
    }
  }

  /** Runs before the server is made. */
  void prepare() throws Exception {}

  @Override
  public void runFromConfig(QuorumPeerConfig config) throws IOException, AdminServerException {
    this.config = config;
    super.runFromConfig(config);
  }

  @Override
  protected QuorumPeer getQuorumPeer() throws SaslException {
    return new DurablePeer(config);
  }
}
