package org.apache.zookeeper.server.quorum;

import dev.elected.zookeeper.CertificateLogins;
import dev.elected.zookeeper.DigestLogins;
import dev.elected.zookeeper.SaslLogins;
import dev.elected.zookeeper.Users;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.server.auth.SASLAuthenticationProvider;
import org.apache.zookeeper.util.ServiceUtils;
import org.slf4j.LoggerFactory;

/** Starts ZooKeeper as its own main class does, with an {@link ElectedPeer}. */
public final class ElectedPeerMain extends QuorumPeerMain {
  private final Users users = new Users(() -> quorumPeer.getZkDb());

  private ElectedPeerMain() {}

  public static void main(String[] arguments) {
    System.setProperty("zookeeper.authProvider.elected-digest", DigestLogins.class.getName());
    System.setProperty(
        "zookeeper.authProvider.elected-sasl", SASLAuthenticationProvider.class.getName());
    // Under it, some releases refuse the one SASL mechanism that takes a password.
    System.getProperties().putIfAbsent("zookeeper.fips-mode", "false");
    // A server without a quorum would then answer through a class that has no access control.
    System.clearProperty("readonlymode.enabled");
    try {
      ElectedPeer.requireHooks();
      var main = new ElectedPeerMain();
      SaslLogins.install(main.users);
      CertificateLogins.install(main.users);
      main.initializeAndRun(arguments);
      ServiceUtils.requestSystemExit(0);
    } catch (Exception | LinkageError e) {
      LoggerFactory.getLogger(QuorumPeerMain.class).error("Exiting abnormally", e);
      ServiceUtils.requestSystemExit(1);
    }
  }

  @Override
  protected QuorumPeer getQuorumPeer() throws SaslException {
    return new ElectedPeer(users);
  }
}
