package dev.elected.engine;

import dev.elected.api.ApiName;
import dev.elected.support.Sha256;

/**
 * A user as it should be.
 *
 * @param owner the NAMESPACE/NAME of its resource; empty for root
 * @param password empty for one that shows a certificate
 * @param path with no slash at its end, unless that is all
 */
public record Login(String owner, String username, String password, String path, Access access) {
  public static final String ROOT = "root";

  /** What it may do under its path. */
  public enum Access implements ApiName {
    READ,
    READ_WRITE,
    /** Anything, anywhere. */
    ROOT
  }

  public static Login root(String password) {
    return new Login("", ROOT, password, "/", Access.ROOT);
  }

  /** Differs when any part does, and is no help in guessing the password without the key. */
  public String stamp(String key) {
    return Sha256.hex(String.join("\n", key, owner, username, path, access.name(), password))
        .substring(0, 16);
  }

  /** What every key or znode below the path starts with. */
  public String prefix() {
    return path.equals("/") ? path : path + "/";
  }

  /** Whether one path is the other, or lies below it. */
  public static boolean isWithin(String path, String top) {
    return (path + "/").startsWith(top.equals("/") ? top : top + "/");
  }

  @Override
  public String toString() {
    return username;
  }
}
