package dev.elected.engine;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How an engine reads the servers of a running cluster that someone else started. */
public interface MigrationSource {
  /**
   * What one such server says of itself and its peers.
   *
   * @param peers by the engine's ID
   * @param peerTls whether they speak TLS, if their addresses tell
   * @param requiresRoot it answers only a user, so the new cluster needs {@code spec.auth}
   */
  record Report(
      String engineId,
      Release release,
      Map<String, ListedMember> peers,
      Optional<Boolean> peerTls,
      boolean requiresRoot) {}

  /**
   * One member of the configuration.
   *
   * @param address word for word
   * @param ports the last is open on every member
   */
  record ListedMember(String address, String host, List<Integer> ports, boolean voter) {}

  /**
   * Where an old server takes clients.
   *
   * @param serverName one that its certificate has, if it speaks TLS
   */
  record Listener(InetSocketAddress address, String serverName) {}

  /**
   * Changes nothing. Throws a {@link Refusal} if members with that config could not take its place;
   * the message follows the pod's name.
   */
  Report inspect(Listener server, MemberAccess access, ServerConfig wanted) throws IOException;

  /** It connects when first used. */
  MemberClient connect(ClusterAddresses addresses, Listener server, MemberAccess access);

  /** Whether an old server's own ID in the engine is a member ID, which no new one may have. */
  boolean sharesIds();

  /** Whether a server may listen on the address that its own name has in DNS. */
  boolean bindsToOwnName();

  /** Whether new members can refuse plaintext clients while they speak plaintext to their peers. */
  boolean securesClientsAlone();

  /** The user that {@code credentialsSecretRef} stands for, unless it names one. */
  String administrator();
}
