package dev.elected.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.NoSuchAlgorithmException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.apache.zookeeper.server.auth.ServerAuthenticationProvider;

/** ZooKeeper's digest scheme, but for one thing: a user's wrong password is refused at once. */
public final class DigestLogins extends ServerAuthenticationProvider {
  private static final String SUPER = "zookeeper.DigestAuthenticationProvider.superDigest";

  @Override
  public String getScheme() {
    return "digest";
  }

  @Override
  public Code handleAuthentication(ServerObjs server, byte[] login) {
    Id id;
    try {
      id =
          new Id(
              getScheme(), DigestAuthenticationProvider.generateDigest(new String(login, UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
    if (id.getId().equals(System.getProperty(SUPER))) {
      server.getCnxn().addAuthInfo(new Id("super", ""));
    }
    if (Users.nameIn(id).equals(User.ANY)
        || new Users(server.getZks()::getZKDatabase).disproves(id)) {
      return Code.AUTHFAILED;
    }
    server.getCnxn().addAuthInfo(id);
    return Code.OK;
  }

  @Override
  public boolean matches(ServerObjs server, MatchValues values) {
    return values.getId().equals(values.getAclExpr());
  }

  @Override
  public boolean isAuthenticated() {
    return true;
  }

  @Override
  public boolean isValid(String id) {
    return id.matches("[^:]*:[^:]+");
  }
}
