package dev.elected.engine;

import java.util.List;

/**
 * What the operator holds for a cluster with {@code spec.auth}.
 *
 * @param passwords every one that root may have now, the wanted one first
 * @param usersKey protects what the cluster's data holds of the users' passwords
 */
public record RootLogin(List<String> passwords, String usersKey) {
  public static final RootLogin NONE = new RootLogin(List.of(), "");

  public boolean exists() {
    return !passwords.isEmpty();
  }

  public String wanted() {
    return passwords.get(0);
  }

  @Override
  public String toString() {
    return "RootLogin";
  }
}
