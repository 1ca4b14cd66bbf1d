package dev.elected.engine.etcd;

import static com.google.protobuf.ByteString.copyFromUtf8;

import dev.elected.engine.Login;
import dev.elected.engine.LoginStore;
import dev.elected.engine.MemberAccess;
import io.etcd.jetcd.api.Permission;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The users that the operator made in etcd. Each has a role with its rights, whose name says whose
 * the user is: that is made first and deleted last. A second, empty role is named after the stamp,
 * and is there only while the login is whole.
 */
record EtcdLogins(EtcdAuthApi api, MemberAccess access) implements LoginStore {
  private static final Pattern ROLE = Pattern.compile("elected\\.dev:([^:]+):([^:]+)(?::([^:]+))?");

  @Override
  public Map<String, StoredLogin> list() throws IOException {
    Set<String> users = Set.copyOf(api.users());
    Map<String, StoredLogin> found = new HashMap<>();
    // A stamp sorts after the role that it is for.
    for (String role : api.roles().stream().sorted().toList()) {
      Matcher parts = ROLE.matcher(role);
      if (parts.matches()) {
        String name = parts.group(2);
        boolean whole = parts.group(3) != null && users.contains(name) && found.containsKey(name);
        found.put(name, new StoredLogin(parts.group(1), whole ? parts.group(3) : ""));
      }
    }
    users.forEach(name -> found.putIfAbsent(name, new StoredLogin("", "")));
    found.remove(Login.ROOT);
    return found;
  }

  @Override
  public void put(Login login) throws IOException {
    access.requireTls();
    String role = role(login.owner(), login.username());
    List<String> roles = api.roles();
    if (!roles.contains(role)) {
      // The list that the caller has may be older than a user that someone made by hand.
      if (api.users().contains(login.username())) {
        throw new IOException("the name " + login.username() + " has just been taken");
      }
      api.addRole(role);
    }
    deleteStamps(role, roles);
    api.setPermissions(role, permissions(login));
    // Nobody learns this password: the user's certificate logs it in.
    String password = login.password().isEmpty() ? UUID.randomUUID().toString() : login.password();
    api.putUser(login.username(), password, role);
    api.addRole(role + ":" + login.stamp(access.root().usersKey()));
  }

  /** The key itself and all below it, but not a longer name beside it. */
  private static List<Permission> permissions(Login login) {
    var type =
        login.access() == Login.Access.READ ? Permission.Type.READ : Permission.Type.READWRITE;
    String prefix = login.prefix();
    String end = prefix.substring(0, prefix.length() - 1) + (char) ('/' + 1);
    return List.of(
        Permission.newBuilder().setPermType(type).setKey(copyFromUtf8(login.path())).build(),
        Permission.newBuilder()
            .setPermType(type)
            .setKey(copyFromUtf8(prefix))
            .setRangeEnd(copyFromUtf8(end))
            .build());
  }

  @Override
  public void revoke(String owner, String username) throws IOException {
    api.deleteUser(username);
    deleteStamps(role(owner, username), api.roles());
    api.deleteRole(role(owner, username));
  }

  private void deleteStamps(String role, List<String> roles) throws IOException {
    for (String other : roles) {
      if (other.startsWith(role + ":")) {
        api.deleteRole(other);
      }
    }
  }

  private static String role(String owner, String username) {
    return "elected.dev:" + owner + ":" + username;
  }

  @Override
  public void close() {}
}
