package dev.elected.zookeeper;

import java.util.Objects;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.auth.X509AuthenticationProvider;
import org.jspecify.annotations.Nullable;

/**
 * Turns a revoked user's certificate away in the handshake. Its client would otherwise renew its
 * session, and keep its locks, by connecting again and again.
 */
public final class CertificateLogins extends X509AuthenticationProvider {
  /** ZooKeeper makes this object itself, and hands it nothing. */
  private static volatile @Nullable Users users;

  public CertificateLogins() throws X509Exception {}

  public static void install(Users all) {
    users = all;
  }

  @Override
  public Code handleAuthentication(ServerCnxn connection, byte[] unused) {
    Code stock = super.handleAuthentication(connection, unused);
    return connection.getAuthInfo().stream().anyMatch(Objects.requireNonNull(users)::disproves)
        ? Code.AUTHFAILED
        : stock;
  }
}
