package dev.elected.engine.zookeeper;

import dev.elected.api.Refusal;
import dev.elected.engine.Login;
import dev.elected.engine.LoginStore;
import dev.elected.support.Threads;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.jspecify.annotations.Nullable;

/** The users' records, which the servers consult at each request. So a change needs no restart. */
final class ZooKeeperLogins implements LoginStore {
  static final String RECORDS = "/zookeeper/elected.users";

  private static final byte[] EMPTY = {};
  private static final List<ACL> CLOSED = List.of(new ACL(0, ZooDefs.Ids.ANYONE_ID_UNSAFE));
  private static final List<ACL> USERS_ONLY =
      List.of(new ACL(ZooDefs.Perms.ALL, new Id("digest", "@users:any")));

  private static final Set<Code> OF_THE_PATH =
      Set.of(Code.NOCHILDRENFOREPHEMERALS, Code.QUOTAEXCEEDED, Code.NONODE, Code.BADARGUMENTS);

  /** Opens a session as the superuser. */
  interface Connector {
    PinnedSession open() throws IOException;
  }

  private final Connector connector;
  private final String key;
  private @Nullable PinnedSession session;

  ZooKeeperLogins(Connector connector, String key) {
    this.connector = connector;
    this.key = key;
  }

  private PinnedSession session() throws IOException {
    if (session == null) {
      session = connector.open();
      session.sync();
    }
    return session;
  }

  /** A user cannot make its own path, so one whose path has been deleted is not whole. */
  @Override
  public Map<String, StoredLogin> list() throws IOException {
    Map<String, StoredLogin> found = new HashMap<>();
    for (String name : session().children(RECORDS)) {
      LoginRecord.Fields record = read(name).orElse(null);
      if (record != null && !name.equals(Login.ROOT)) {
        found.put(
            name,
            new StoredLogin(record.owner(), session().exists(record.path()) ? record.stamp() : ""));
      }
    }
    return found;
  }

  boolean has(Login login) throws IOException {
    return read(login.username())
        .filter(record -> record.stamp().equals(login.stamp(key)))
        .isPresent();
  }

  private Optional<LoginRecord.Fields> read(String name) throws IOException {
    return LoginRecord.read(session().data(RECORDS + "/" + name).orElse(EMPTY));
  }

  @Override
  public void put(Login login) throws IOException {
    try {
      // A group must go on working if auth is removed.
      make(
          login.path(),
          Login.isWithin(login.path(), "/elected") ? ZooDefs.Ids.OPEN_ACL_UNSAFE : USERS_ONLY);
    } catch (IOException e) {
      if (e.getCause() instanceof KeeperException answer && OF_THE_PATH.contains(answer.code())) {
        throw Refusal.invalid(
            "The path %s cannot be made: %s.".formatted(login.path(), e.getMessage()));
      }
      throw e;
    }
    write(login.username(), LoginRecord.of(login, key));
  }

  @Override
  public void revoke(String owner, String username) throws IOException {
    write(username, LoginRecord.REVOKED);
  }

  private void write(String name, byte[] record) throws IOException {
    make(RECORDS, CLOSED);
    if (!session().create(RECORDS + "/" + name, record, CLOSED)) {
      session().setData(RECORDS + "/" + name, record);
    }
  }

  /** A znode that is there keeps its ACL. */
  private void make(String path, List<ACL> acl) throws IOException {
    if (!session().exists(path)) {
      make(path.substring(0, Math.max(1, path.lastIndexOf('/'))), ZooDefs.Ids.OPEN_ACL_UNSAFE);
      session().create(path, EMPTY, acl);
    }
  }

  @Override
  public void close() {
    if (session != null) {
      Threads.CALLS.execute(session::close);
    }
  }
}
