package org.apache.zookeeper.server.quorum;

import dev.elected.zookeeper.CertificateLogins;
import dev.elected.zookeeper.DigestLogins;
import dev.elected.zookeeper.SaslLogins;
import dev.elected.zookeeper.Users;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.server.auth.SASLAuthenticationProvider;

/** Starts ZooKeeper with an {@link AuthPeer}. */
public final class AuthPeerMain extends DurablePeerMain {
  private final Users users = new Users(() -> quorumPeer.getZkDb());

  private AuthPeerMain() {}

  public static void main(String[] arguments) {
    System.setProperty("zookeeper.authProvider.elected-digest", DigestLogins.class.getName());
    System.setProperty(
        "zookeeper.authProvider.elected-sasl", SASLAuthenticationProvider.class.getName());
    // Under it, some releases refuse the one SASL mechanism that takes a password.
    System.getProperties().putIfAbsent("zookeeper.fips-mode", "false");
    // A server without a quorum would then answer through a class that has no access control.
    System.clearProperty("readonlymode.enabled");
    new AuthPeerMain().runAndExit(arguments);
  }

  @Override
  void prepare() throws Exception {
    AuthPeer.requireHooks();
    SaslLogins.install(users);
    CertificateLogins.install(users);
  }

  @Override
  protected QuorumPeer getQuorumPeer() throws SaslException {
    return new AuthPeer(config, users);
  }
}
