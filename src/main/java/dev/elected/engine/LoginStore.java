package dev.elected.engine;

import java.io.IOException;
import java.util.Map;

/** The users in a cluster's data. A call that breaks off can be made again. */
public interface LoginStore extends AutoCloseable {

  /**
   * A name that is taken.
   *
   * @param owner as in {@link Login}; empty if someone made it by hand
   * @param stamp its {@link Login#stamp}; empty unless it is whole
   */
  record StoredLogin(String owner, String stamp) {}

  /** By username, without root. */
  Map<String, StoredLogin> list() throws IOException;

  /** Makes or changes the login, its path and its rights. The name must be free, or its owner's. */
  void put(Login login) throws IOException;

  /** Ends the login, and keeps its data. */
  void revoke(String owner, String username) throws IOException;

  @Override
  void close();
}
