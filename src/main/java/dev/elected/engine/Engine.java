package dev.elected.engine;

import static java.util.Objects.requireNonNull;

import dev.elected.engine.settings.SettingCatalog;
import dev.elected.engine.source.SourceReader;
import dev.elected.quorum.Capabilities;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** One kind of server: how its pods look, and how to talk to them. It holds no safety rule. */
public interface Engine {

  /** Its name in {@code spec.engine}, in lower case, and its container's name. */
  String name();

  Capabilities capabilities();

  /** Its ports by name. One is {@code client}. */
  SortedMap<String, Integer> ports();

  default int clientPort() {
    return requireNonNull(ports().get("client"));
  }

  /**
   * How many members have a Service before they exist, for clients that read their list of members
   * only once. The connection Secret lists them as {@code all-endpoints}.
   */
  default int precreatedServices() {
    return 0;
  }

  /** The IDs that members with those settings can have, in a cluster that begins at that one. */
  default MemberRange allowedIds(ServerConfig serverConfig, MemberId first) {
    return MemberRange.upTo(MemberId.LOWEST, MemberId.HIGHEST);
  }

  /** The bytes that a server sets aside for its log at its first start. */
  default long logReserve() {
    return 0;
  }

  /** Ports between members that are open only while TLS is turned on or off. */
  default SortedMap<String, Integer> interimPorts() {
    return new TreeMap<>();
  }

  /** What the configuration holds as the member's address on that route. */
  default String peerAddress(ClusterAddresses addresses, MemberId id, PeerRoute route) {
    return addresses.host(id);
  }

  /** The upstream image, with its registry. */
  String image(Release release);

  /**
   * Throws a {@link Refusal} unless the release can run here, on data from the running one.
   *
   * @param running the oldest release among the voters; absent for a new cluster
   */
  void checkRelease(Release wanted, Optional<Release> running);

  default SettingCatalog settings() {
    return SettingCatalog.of(name());
  }

  /**
   * Throws a {@link Refusal} for a setting that would be ignored or misread, or would keep the
   * operator from observing, reconfiguring or backing up.
   */
  void checkSettings(ServerConfig serverConfig);

  /**
   * Throws a {@link Refusal} if going from the one to the other would harm the data or the quorum.
   */
  default void checkChange(ServerConfig running, ServerConfig wanted) {}

  /** Throws a {@link Refusal} for an environment variable of the server that would be ignored. */
  default void checkVariable(String field, String name, String value, ServerConfig serverConfig) {
    Settings.checkVariable(this, field, name, serverConfig);
  }

  /** The kinds of data that a server keeps only if its settings say so, and that these allow. */
  default List<String> dataFeatures(ServerConfig serverConfig) {
    return List.of();
  }

  /** About the most bytes that a backup of such a server holds. */
  default long largestData(ServerConfig serverConfig) {
    return Long.MAX_VALUE;
  }

  /** What keeps the image's programs within a memory limit of that many bytes. */
  default List<EnvVar> memoryVariables(long limit) {
    return List.of();
  }

  /** Whether it resolves and listens on IPv4 alone. */
  default boolean needsIpv4() {
    return false;
  }

  /** Whether the members' data can be compared. */
  default boolean hasChecksums() {
    return false;
  }

  /** Whether a server goes on using a connection to a peer that never answers on it. */
  default boolean keepsDeadConnections() {
    return false;
  }

  /**
   * The server's command, environment and readiness probe.
   *
   * @throws Refusal if the configuration makes no sense for this engine
   */
  Container container(ServerConfig serverConfig);

  /**
   * The files from which each member starts, as its {@link Layout.Boot} allows and not otherwise.
   *
   * @throws Refusal if the configuration makes no sense for this engine
   */
  Map<String, String> files(ServerConfig serverConfig, Layout layout);

  /** Files by which a server knows the operator's password, without holding it. */
  default Map<String, String> verifiers(String password) {
    return Map.of();
  }

  /** Absent for an engine that has no users. */
  default Optional<LoginProvider> loginProvider() {
    return Optional.empty();
  }

  /** Absent for an engine whose running clusters cannot be taken over. */
  default Optional<MigrationSource> migrationSource() {
    return Optional.empty();
  }

  /** Present where {@link #migrationSource} is. */
  default Optional<SourceReader> sourceReader() {
    return Optional.empty();
  }

  /** Whether a server that ended with these words refused to resume on a blank disk. */
  default boolean refusedBlankDisk(String lastWords) {
    return lastWords.contains(StartScripts.BLANK_DISK);
  }

  /** One item of the connection string. */
  default String endpoint(String host) {
    return host + ":" + clientPort();
  }

  /** The same, for a client that uses TLS. */
  default String secureEndpoint(String host) {
    return endpoint(host);
  }

  /** A client for the member at that pod address. It connects when first used. */
  MemberClient connect(ClusterAddresses addresses, String address, MemberAccess access);
}
