package dev.elected.engine.etcd;

import dev.elected.engine.Login;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.RootLogin;
import dev.elected.quorum.member.MaintenanceNeed;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;

/**
 * Whether etcd's authentication is on, and root's password the wanted one, as the leader has it.
 */
final class EtcdRoot {
  /** Hashing a password is slow, so the leader is not asked at every look. */
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(10);

  private final EtcdLogin leader;
  private final EtcdAuthApi api;
  private final MemberAccess access;
  private volatile Set<MaintenanceNeed> known;
  private volatile long checkAt = System.nanoTime();

  EtcdRoot(EtcdLogin leader, MemberAccess access) {
    this.leader = leader;
    this.api = new EtcdAuthApi(leader);
    this.access = access;
    this.known = access.root().exists() ? Set.of(MaintenanceNeed.LOGIN_CHECK) : Set.of();
  }

  Set<MaintenanceNeed> needs() {
    if (System.nanoTime() - checkAt >= 0) {
      try {
        known = check();
      } catch (EtcdLogin.LockedOut e) {
        known = Set.of(MaintenanceNeed.RIGHT_PASSWORD);
      } catch (IOException busy) {
        return known;
      }
      checkAt = System.nanoTime() + BETWEEN_CHECKS.toNanos();
    }
    return known;
  }

  /**
   * Before 3.6 a member tells its state to anyone, so only a call that needs root shows the truth.
   */
  private Set<MaintenanceNeed> check() throws IOException {
    var unused = api.users();
    RootLogin root = access.root();
    if (root.exists() && leader.letsAnyoneIn()) {
      return Set.of(MaintenanceNeed.AUTHENTICATION);
    }
    return root.passwords().size() > 1 && !leader.takes(root.wanted(), MemberClient.CHANGE_DEADLINE)
        ? Set.of(MaintenanceNeed.ROOT_PASSWORD)
        : Set.of();
  }

  /** The check goes through the log, and right after an election would hold up the news of that. */
  void whileFollowing() {
    if (!access.root().exists()) {
      checkAt = System.nanoTime() + BETWEEN_CHECKS.toNanos();
    }
  }

  void enableAuthentication() throws IOException {
    access.requireTls();
    api.addRole(Login.ROOT);
    api.putUser(Login.ROOT, access.root().wanted(), Login.ROOT);
    api.enable();
    checkAt = System.nanoTime();
  }

  void setPassword() throws IOException {
    access.requireTls();
    api.setPassword(Login.ROOT, access.root().wanted());
    checkAt = System.nanoTime();
  }
}
