package dev.elected.zookeeper;

import static java.util.stream.Collectors.toList;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.apache.zookeeper.KeeperException.NoAuthException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerCnxn;
import org.jspecify.annotations.Nullable;

/**
 * Who may do what. A user needs both its path and the znode's ACL. Any other login gets what an ACL
 * grants it by name, and an ACL that is open to the world counts only while anonymous clients are
 * let in.
 */
public final class AccessControl {
  /** ZooKeeper's own check of the request, against other entries and permissions. */
  public interface AclCheck {
    void require(List<ACL> acl, int permissions) throws NoAuthException;
  }

  /** ZooKeeper would also take deleteContainer from anyone, for any znode, and check no ACL. */
  private static final Set<Integer> FOR_CLIENTS =
      Set.of(
          OpCode.create,
          OpCode.create2,
          OpCode.createContainer,
          OpCode.createTTL,
          OpCode.delete,
          OpCode.exists,
          OpCode.getData,
          OpCode.setData,
          OpCode.getACL,
          OpCode.setACL,
          OpCode.getChildren,
          OpCode.getChildren2,
          OpCode.getAllChildrenNumber,
          OpCode.getEphemerals,
          OpCode.sync,
          OpCode.ping,
          OpCode.check,
          OpCode.multi,
          OpCode.multiRead,
          OpCode.reconfig,
          OpCode.addWatch,
          OpCode.checkWatches,
          OpCode.removeWatches,
          OpCode.setWatches,
          OpCode.setWatches2,
          OpCode.whoAmI,
          OpCode.closeSession);

  private final Users users;
  private final boolean allowsAnonymous;

  /** A SASL identity does not tell which password proved it. */
  private final Map<ServerCnxn, String> saslPasswords =
      Collections.synchronizedMap(new WeakHashMap<>());

  public AccessControl(Users users, boolean allowsAnonymous) {
    this.users = users;
    this.allowsAnonymous = allowsAnonymous;
  }

  /**
   * Whether its connection must end: its login has been revoked or changed since, or it is of a
   * kind that only servers send.
   */
  public boolean refuses(Request request) {
    if (request.cnxn == null || request.authInfo == null) {
      return false;
    } else if (!FOR_CLIENTS.contains(request.type)) {
      return true;
    }
    for (Id id : request.authInfo) {
      User user = users.claimedBy(id).orElse(null);
      if (user != null
          && (!user.isProvedBy(id)
              || (id.getScheme().equals("sasl") && hasNewPassword(request.cnxn, user)))) {
        return true;
      }
    }
    return false;
  }

  private boolean hasNewPassword(ServerCnxn connection, User user) {
    return !saslPasswords
        .computeIfAbsent(connection, first -> user.password())
        .equals(user.password());
  }

  /**
   * Throws unless those identities have one of the permissions.
   *
   * @param path absent for a reconfiguration
   * @param newAcl what the request would set
   */
  public void check(
      List<Id> ids,
      int permissions,
      @Nullable String path,
      @Nullable List<ACL> acl,
      @Nullable List<ACL> newAcl,
      AclCheck stock)
      throws NoAuthException {
    String znode = path == null ? ZooDefs.CONFIG_NODE : path;
    List<ACL> entries = acl == null || acl.isEmpty() ? ZooDefs.Ids.OPEN_ACL_UNSAFE : acl;
    boolean claimsAUser = false;
    for (Id id : ids) {
      Optional<User> claimed = users.claimedBy(id);
      claimsAUser |= claimed.isPresent();
      User user = claimed.filter(found -> found.isProvedBy(id)).orElse(null);
      if (id.getScheme().equals("super") || (user != null && user.isRoot())) {
        return;
      } else if (user != null) {
        int wanted = permissions & permissionsOf(user, znode);
        if (wanted != 0
            && namesOnlyUsers(newAcl)
            && (entries.stream()
                    .anyMatch(one -> (one.getPerms() & wanted) != 0 && user.isMeantBy(one))
                || grantsToAddress(entries, wanted, stock))) {
          return;
        }
      }
    }
    if (User.isWithin(znode, Users.RECORDS)) {
      throw new NoAuthException();
    }
    List<ACL> counted =
        allowsAnonymous && !claimsAUser ? entries : only(entries, this::isMadeByHand);
    require(counted, permissions, stock);
  }

  /** Clients such as Curator follow the list of members. */
  private static int permissionsOf(User user, String znode) {
    if (znode.equals(ZooDefs.CONFIG_NODE)) {
      return ZooDefs.Perms.READ;
    }
    return User.isWithin(znode, Users.RECORDS)
            || User.isWithin(znode, "/zookeeper/quota")
            || User.isWithin(znode, ZooDefs.CONFIG_NODE)
        ? 0
        : user.permissionsOn(znode);
  }

  /** Otherwise a user could leave itself a way in that outlasts its login. */
  private boolean namesOnlyUsers(@Nullable List<ACL> newAcl) {
    return newAcl == null || newAcl.stream().map(ACL::getId).noneMatch(this::isMadeByHand);
  }

  private boolean isMadeByHand(Id id) {
    return Users.isLogin(id) && !Users.nameIn(id).equals(User.ANY) && users.claimedBy(id).isEmpty();
  }

  private static boolean grantsToAddress(List<ACL> entries, int permissions, AclCheck stock) {
    try {
      require(only(entries, id -> id.getScheme().equals("ip")), permissions, stock);
      return true;
    } catch (NoAuthException e) {
      return false;
    }
  }

  private static List<ACL> only(List<ACL> entries, Predicate<Id> counts) {
    return entries.stream().filter(entry -> counts.test(entry.getId())).collect(toList());
  }

  /** ZooKeeper takes an empty ACL for an open one. */
  private static void require(List<ACL> entries, int permissions, AclCheck stock)
      throws NoAuthException {
    if (entries.isEmpty()) {
      throw new NoAuthException();
    }
    stock.require(entries, permissions);
  }
}
