package dev.elected.engine.etcd;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.MaintenanceNeed;
import io.etcd.jetcd.api.AuthRoleAddRequest;
import io.etcd.jetcd.api.AuthUserAddRequest;
import io.etcd.jetcd.api.AuthUserChangePasswordRequest;
import io.etcd.jetcd.api.AuthUserGrantRoleRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;

/** etcd's user authentication, as the leader has it. */
final class EtcdUsers {
  /** Hashing a password is slow, so the leader is not asked at every look. */
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(10);

  private final EtcdLogin leader;
  private volatile Set<MaintenanceNeed> known = Set.of();
  private volatile long checkAt = System.nanoTime();

  EtcdUsers(EtcdLogin leader) {
    this.leader = leader;
  }

  /**
   * Before 3.6 a member tells its state to anyone, so only a call that needs root shows the truth.
   */
  Set<MaintenanceNeed> needs() {
    if (System.nanoTime() - checkAt >= 0) {
      try {
        call("Auth/RoleList", Empty.getDefaultInstance());
        boolean off =
            !leader.password().isEmpty() && leader.logIn(MemberClient.OBSERVE_DEADLINE).isEmpty();
        known = off ? Set.of(MaintenanceNeed.AUTHENTICATION) : Set.of();
      } catch (EtcdLogin.LockedOut e) {
        known = Set.of(MaintenanceNeed.RIGHT_PASSWORD);
      } catch (IOException busy) {
        return known;
      }
      checkAt = System.nanoTime() + BETWEEN_CHECKS.toNanos();
    }
    return known;
  }

  /** The check goes through the log, and right after an election would hold up the news of that. */
  void whileFollowing() {
    if (leader.password().isEmpty()) {
      checkAt = System.nanoTime() + BETWEEN_CHECKS.toNanos();
    }
  }

  /** Each call may have been made before, by a pass that broke off. */
  void enable() throws IOException {
    unlessItExists("Auth/RoleAdd", AuthRoleAddRequest.newBuilder().setName(EtcdLogin.ROOT).build());
    unlessItExists(
        "Auth/UserAdd",
        AuthUserAddRequest.newBuilder()
            .setName(EtcdLogin.ROOT)
            .setPassword(leader.password())
            .build());
    call(
        "Auth/UserChangePassword",
        AuthUserChangePasswordRequest.newBuilder()
            .setName(EtcdLogin.ROOT)
            .setPassword(leader.password())
            .build());
    call(
        "Auth/UserGrantRole",
        AuthUserGrantRoleRequest.newBuilder()
            .setUser(EtcdLogin.ROOT)
            .setRole(EtcdLogin.ROOT)
            .build());
    call("Auth/AuthEnable", Empty.getDefaultInstance());
    checkAt = System.nanoTime();
  }

  private void unlessItExists(String method, Message request) throws IOException {
    try {
      call(method, request);
    } catch (IOException e) {
      if (!String.valueOf(e.getMessage()).contains("already exists")) {
        throw e;
      }
    }
  }

  private void call(String method, Message request) throws IOException {
    leader.call(method, request, Empty.getDefaultInstance(), MemberClient.CHANGE_DEADLINE);
  }
}
