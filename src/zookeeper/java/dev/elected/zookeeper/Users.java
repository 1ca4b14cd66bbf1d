package dev.elected.zookeeper;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.ZKDatabase;
import org.slf4j.LoggerFactory;

/** The users in this server's copy of the data. A revoked one keeps its record. */
public final class Users {
  static final String RECORDS = "/zookeeper/elected.users";

  private static final String COMMON_NAME = "CN=";
  private static final String OF_A_USER = ",OU=user,O=elected";

  private final Supplier<ZKDatabase> database;
  private final Map<String, Map.Entry<byte[], User>> read = new ConcurrentHashMap<>();

  public Users(Supplier<ZKDatabase> database) {
    this.database = database;
  }

  /** Empty for a name that the operator has never had. */
  @SuppressWarnings("ReferenceEquality") // Each write of a znode gives it a new array.
  Optional<User> named(String name) {
    DataNode node = name.isEmpty() ? null : database.get().getNode(RECORDS + "/" + name);
    if (node == null) {
      return Optional.empty();
    }
    byte[] record = node.getData();
    Map.Entry<byte[], User> known = read.get(name);
    if (known != null && known.getKey() == record) {
      return Optional.of(known.getValue());
    }
    try {
      User user =
          User.read(name, record, Path.of(System.getProperty("zookeeper.elected.usersKey")));
      read.put(name, Map.entry(record, user));
      return Optional.of(user);
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      // As in data that was restored from another cluster, until the operator has written it anew.
      LoggerFactory.getLogger(Users.class).debug("The record of a user cannot be read", e);
      return Optional.of(User.revoked(name));
    }
  }

  Optional<User> claimedBy(Id id) {
    return named(nameIn(id));
  }

  /** Whether it has a user's name, and is not that user's login. */
  boolean disproves(Id id) {
    return claimedBy(id).filter(user -> !user.isProvedBy(id)).isPresent();
  }

  /** Empty for a kind of identity that no user has. */
  static String nameIn(Id id) {
    String text = String.valueOf(id.getId());
    switch (id.getScheme()) {
      case "digest":
        return text.split(":", 2)[0];
      case "sasl":
        return text;
      case "x509":
        return text.startsWith(COMMON_NAME) && text.endsWith(OF_A_USER)
            ? text.substring(COMMON_NAME.length(), text.length() - OF_A_USER.length())
            : "";
      default:
        return "";
    }
  }

  /** Whether it is a login at all, and not an address or a certificate that every client has. */
  static boolean isLogin(Id id) {
    return id.getScheme().equals("x509")
        ? !id.getId().matches("OU=(client|server),O=elected")
        : !id.getScheme().equals("world") && !id.getScheme().equals("ip");
  }
}
