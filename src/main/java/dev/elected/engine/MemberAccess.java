package dev.elected.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.connect.ClientTls;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.ledger.PeerRoute;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * How the operator gets at one member, and what it expects there.
 *
 * @param password the generated one, where the engine has {@link Engine#verifiers}
 * @param certificates as in the connection Secret; empty for a member that takes only plaintext
 * @param loginAuthority the CA of the certificate that a member without those shows for a login;
 *     may be empty
 * @param route the form that every address in the configuration should have
 * @param settings those that the member runs with
 * @param token a login that holds on all of the cluster's members
 * @param oldMembers those of a migration, which the configuration may hold
 * @param oldLogin that of their administrator
 */
public record MemberAccess(
    String password,
    RootLogin root,
    Map<String, String> certificates,
    String loginAuthority,
    PeerRoute route,
    Map<String, JsonNode> settings,
    AtomicReference<String> token,
    List<OldMember> oldMembers,
    Optional<Login> oldLogin) {

  /** For a cluster that has taken over no other. */
  public MemberAccess(
      String password,
      RootLogin root,
      Map<String, String> certificates,
      String loginAuthority,
      PeerRoute route,
      Map<String, JsonNode> settings,
      AtomicReference<String> token) {
    this(
        password,
        root,
        certificates,
        loginAuthority,
        route,
        settings,
        token,
        List.of(),
        Optional.empty());
  }

  /** For a connection that carries the password. Absent only for a pod that takes no TLS at all. */
  public Optional<ClientTls> loginTls() {
    return ClientTls.of(certificates)
        .or(
            () ->
                Optional.of(new ClientTls(loginAuthority, "", ""))
                    .filter(unused -> !loginAuthority.isEmpty()));
  }

  /** Throws for a pod that takes no TLS, to which no new password is ever sent. */
  public void requireTls() throws IOException {
    if (loginTls().isEmpty()) {
      throw new IOException(
          "the password would cross the network unencrypted. Restart the cluster first");
    }
  }

  @Override
  public String toString() {
    return "Access";
  }
}
