package dev.elected.engine.etcd;

import static java.util.Objects.requireNonNull;

import dev.elected.engine.Login;
import dev.elected.engine.MemberClient;
import io.etcd.jetcd.api.AuthGrpc;
import io.etcd.jetcd.api.AuthRoleListRequest;
import io.etcd.jetcd.api.AuthenticateRequest;
import io.grpc.MethodDescriptor;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Calls one etcd member as the user root, once the member asks for a user.
 *
 * @param passwords those that root may have, the likeliest first; none if there is none to give
 * @param token shared by a cluster's members, since a learner takes a token but gives out none
 */
public record EtcdLogin(
    EtcdChannel channel, List<String> passwords, AtomicReference<String> token) {
  private static final String WANTED = "wanted";

  /** The member has user authentication, and the password is missing or wrong. */
  public static final class LockedOut extends IOException {
    LockedOut(String message) {
      super(message);
    }
  }

  public <Q, R> R call(MethodDescriptor<Q, R> method, Q request, Duration deadline)
      throws IOException {
    String used = requireNonNull(token.get());
    if (!used.equals(WANTED)) {
      try {
        return channel.call(method, request, deadline, used);
      } catch (IOException e) {
        if (!asksForUser(e)) {
          throw e;
        }
        if (passwords.isEmpty()) {
          throw new LockedOut("etcd asks for a user, and spec.auth is not set");
        }
        token.compareAndSet(used, WANTED);
      }
    }
    return channel.call(method, request, deadline, logIn(deadline));
  }

  /** Whether authentication is off. Finding that out takes no password. */
  boolean letsAnyoneIn() throws IOException {
    try {
      channel.call(
          AuthGrpc.getRoleListMethod(),
          AuthRoleListRequest.getDefaultInstance(),
          MemberClient.CHANGE_DEADLINE,
          "");
      return true;
    } catch (IOException e) {
      if (asksForUser(e)) {
        return false;
      }
      throw e;
    }
  }

  private static boolean asksForUser(IOException refusal) {
    return EtcdGateway.asksForUser(String.valueOf(refusal.getMessage()));
  }

  /** A new token; empty if authentication is off. */
  private String logIn(Duration deadline) throws IOException {
    for (String password : passwords) {
      if (takes(password, deadline)) {
        return requireNonNull(token.get());
      }
    }
    throw new LockedOut("etcd takes no password that the operator has for root");
  }

  /** Keeps the token if it does. With authentication off, any password will do. */
  boolean takes(String password, Duration deadline) throws IOException {
    var request =
        AuthenticateRequest.newBuilder().setName(Login.ROOT).setPassword(password).build();
    try {
      token.set(channel.call(AuthGrpc.getAuthenticateMethod(), request, deadline, "").getToken());
    } catch (IOException e) {
      String cause = String.valueOf(e.getMessage());
      if (cause.contains("authentication failed")) {
        return false;
      } else if (!cause.contains("authentication is not enabled")) {
        throw e;
      }
      token.set("");
    }
    return true;
  }

  @Override
  public String toString() {
    return "EtcdLogin";
  }
}
