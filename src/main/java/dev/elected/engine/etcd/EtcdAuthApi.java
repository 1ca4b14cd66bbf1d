package dev.elected.engine.etcd;

import dev.elected.engine.MemberClient;
import io.etcd.jetcd.api.AuthEnableRequest;
import io.etcd.jetcd.api.AuthGrpc;
import io.etcd.jetcd.api.AuthRoleAddRequest;
import io.etcd.jetcd.api.AuthRoleDeleteRequest;
import io.etcd.jetcd.api.AuthRoleGetRequest;
import io.etcd.jetcd.api.AuthRoleGrantPermissionRequest;
import io.etcd.jetcd.api.AuthRoleListRequest;
import io.etcd.jetcd.api.AuthRoleRevokePermissionRequest;
import io.etcd.jetcd.api.AuthUserAddRequest;
import io.etcd.jetcd.api.AuthUserChangePasswordRequest;
import io.etcd.jetcd.api.AuthUserDeleteRequest;
import io.etcd.jetcd.api.AuthUserGrantRoleRequest;
import io.etcd.jetcd.api.AuthUserListRequest;
import io.etcd.jetcd.api.Permission;
import io.grpc.MethodDescriptor;
import java.io.IOException;
import java.util.List;

/** etcd's calls on users and roles. Each may have been made before, by a pass that broke off. */
record EtcdAuthApi(EtcdLogin root) {

  List<String> roles() throws IOException {
    return call(AuthGrpc.getRoleListMethod(), AuthRoleListRequest.getDefaultInstance())
        .getRolesList();
  }

  List<String> users() throws IOException {
    return call(AuthGrpc.getUserListMethod(), AuthUserListRequest.getDefaultInstance())
        .getUsersList();
  }

  void addRole(String role) throws IOException {
    unless(
        "already exists",
        AuthGrpc.getRoleAddMethod(),
        AuthRoleAddRequest.newBuilder().setName(role).build());
  }

  void deleteRole(String role) throws IOException {
    unless(
        "role name not found",
        AuthGrpc.getRoleDeleteMethod(),
        AuthRoleDeleteRequest.newBuilder().setRole(role).build());
  }

  /** Leaves the role with just these, and never without one that it keeps. */
  void setPermissions(String role, List<Permission> wanted) throws IOException {
    var get = AuthRoleGetRequest.newBuilder().setRole(role).build();
    List<Permission> held = call(AuthGrpc.getRoleGetMethod(), get).getPermList();
    for (Permission old : held) {
      if (wanted.stream().noneMatch(next -> isSameRange(old, next))) {
        call(
            AuthGrpc.getRoleRevokePermissionMethod(),
            AuthRoleRevokePermissionRequest.newBuilder()
                .setRole(role)
                .setKey(old.getKey())
                .setRangeEnd(old.getRangeEnd())
                .build());
      }
    }
    for (Permission next : wanted) {
      if (!held.contains(next)) {
        call(
            AuthGrpc.getRoleGrantPermissionMethod(),
            AuthRoleGrantPermissionRequest.newBuilder().setName(role).setPerm(next).build());
      }
    }
  }

  private static boolean isSameRange(Permission one, Permission other) {
    return one.getKey().equals(other.getKey()) && one.getRangeEnd().equals(other.getRangeEnd());
  }

  /** Makes the user if there is none, and gives it the password and the role. */
  void putUser(String name, String password, String role) throws IOException {
    var add = AuthUserAddRequest.newBuilder().setName(name).setPassword(password).build();
    if (!unless("already exists", AuthGrpc.getUserAddMethod(), add)) {
      setPassword(name, password);
    }
    call(
        AuthGrpc.getUserGrantRoleMethod(),
        AuthUserGrantRoleRequest.newBuilder().setUser(name).setRole(role).build());
  }

  void setPassword(String name, String password) throws IOException {
    call(
        AuthGrpc.getUserChangePasswordMethod(),
        AuthUserChangePasswordRequest.newBuilder().setName(name).setPassword(password).build());
  }

  void deleteUser(String name) throws IOException {
    unless(
        "user name not found",
        AuthGrpc.getUserDeleteMethod(),
        AuthUserDeleteRequest.newBuilder().setName(name).build());
  }

  void enable() throws IOException {
    call(AuthGrpc.getAuthEnableMethod(), AuthEnableRequest.getDefaultInstance());
  }

  /** Returns false if etcd refuses in those words. */
  private <Q> boolean unless(String words, MethodDescriptor<Q, ?> method, Q request)
      throws IOException {
    try {
      call(method, request);
      return true;
    } catch (IOException e) {
      if (!String.valueOf(e.getMessage()).contains(words)) {
        throw e;
      }
      return false;
    }
  }

  private <Q, R> R call(MethodDescriptor<Q, R> method, Q request) throws IOException {
    return root.call(method, request, MemberClient.CHANGE_DEADLINE);
  }
}
