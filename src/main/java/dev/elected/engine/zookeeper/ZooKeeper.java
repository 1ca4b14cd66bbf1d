package dev.elected.engine.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.api.Refusal;
import dev.elected.connect.ConnectionSecret;
import dev.elected.election.StoreProvider;
import dev.elected.engine.AuthMode;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Engine;
import dev.elected.engine.LoginProvider;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.MigrationSource;
import dev.elected.engine.Release;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.Settings;
import dev.elected.engine.StartScripts;
import dev.elected.engine.data.EngineData;
import dev.elected.engine.source.SourceReader;
import dev.elected.engine.zookeeper.data.ZooKeeperData;
import dev.elected.quorum.Capabilities;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Quantity;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** ZooKeeper, started by a script that keeps the committed membership on the member's disk. */
public final class ZooKeeper implements Engine, EngineData.Provider, StoreProvider {
  static final int CLIENT = 2181;
  static final int PEER = 2888;
  static final int ELECTION = 3888;
  static final int METRICS = 7000;
  static final String SUPER_USER = "super";

  private static final long MIB = 1 << 20;

  @Override
  public String name() {
    return "zookeeper";
  }

  /** It counts acknowledgements by server ID, and has no call that moves leadership. */
  @Override
  public Capabilities capabilities() {
    return new Capabilities(
        Capabilities.Joining.UNANNOUNCED,
        /* handsOver= */ false,
        /* fencesRemoved= */ false,
        /* missesChanges= */ true);
  }

  @Override
  public SortedMap<String, Integer> ports() {
    return new TreeMap<>(
        Map.of("client", CLIENT, "peer", PEER, "election", ELECTION, "metrics", METRICS));
  }

  @Override
  public String image(Release release) {
    return "docker.io/library/zookeeper:" + release;
  }

  /** 3.8 and 3.9 read each other's data. */
  @Override
  public void checkRelease(Release wanted, Optional<Release> running) {
    if (wanted.isBefore(3, 8, 0) || !wanted.isBefore(3, 10, 0)) {
      throw Refusal.version("spec.version is " + wanted + "; ZooKeeper 3.8 and 3.9 are supported.");
    }
  }

  @Override
  public void checkSettings(ServerConfig serverConfig) {
    Settings.check(this, serverConfig, ZooConfig.tick(serverConfig));
    new ZooKeeperSettings(serverConfig).check();
    JvmOptions.check(serverConfig);
  }

  @Override
  public void checkChange(ServerConfig running, ServerConfig wanted) {
    if (!dataFeatures(wanted).containsAll(dataFeatures(running))) {
      throw Refusal.invalid(
          "spec.config.extendedTypesEnabled cannot be turned off, because the members would delete every node that has a TTL. Set it back to true.");
    }
  }

  @Override
  public void checkVariable(String field, String name, String value, ServerConfig serverConfig) {
    Settings.checkVariable(this, field, name, serverConfig);
    if (name.matches(JvmOptions.VARIABLES)) {
      JvmOptions.checkVariable(field + " sets " + name, value, serverConfig);
    }
  }

  @Override
  public List<String> dataFeatures(ServerConfig serverConfig) {
    return new ZooKeeperSettings(serverConfig).keepsTtlNodes()
        ? List.of(ZooKeeperData.TTL_NODES)
        : List.of();
  }

  /** A session ID that begins with 255 would be read as a TTL. */
  @Override
  public MemberRange allowedIds(ServerConfig serverConfig, MemberId first) {
    return new MemberRange(
        MemberId.LOWEST, MemberId.HIGHEST - (dataFeatures(serverConfig).isEmpty() ? 0 : 1));
  }

  /** A snapshot of what the heap holds, and as much again for the log since. */
  @Override
  public long largestData(ServerConfig serverConfig) {
    return 2 * HeapOptions.budget(serverConfig);
  }

  @Override
  public Container container(ServerConfig serverConfig) {
    long budget = HeapOptions.budget(serverConfig);
    return new ContainerBuilder()
        .withCommand("bash", ServerConfig.FILES + "/start.sh")
        .addToEnv(new EnvVar("MEMORY_BUDGET_MIB", Long.toString(budget / MIB), null))
        .addNewEnv()
        .withName("MEMORY_LIMIT_MIB")
        .withNewValueFrom()
        .withNewResourceFieldRef()
        .withResource("limits.memory")
        .withDivisor(new Quantity("1Mi"))
        .endResourceFieldRef()
        .endValueFrom()
        .endEnv()
        .withReadinessProbe(StartScripts.readinessProbe())
        .build();
  }

  @Override
  public Map<String, String> files(ServerConfig serverConfig, Layout layout) {
    Map<String, String> files =
        StartScripts.files(
            ZooKeeper.class,
            List.of("logback.xml", "durability.sh", "watchdog.sh"),
            serverConfig,
            layout);
    ClusterAddresses addresses = serverConfig.addresses();
    files.put("zoo.cfg", ZooConfig.staticFile(serverConfig));
    files.put("durability.jar.base64", StartScripts.encoded(ZooKeeper.class, "durability.jar"));
    if (serverConfig.auth() != AuthMode.OFF) {
      files.put("logins.jar.base64", StartScripts.encoded(ZooKeeper.class, "logins.jar"));
    }
    files.put("probe-port", Integer.toString(ZooConfig.plainPort(serverConfig.encryption())));
    files.put("jvm-options", StartScripts.lines(JvmOptions.of(serverConfig).stream()));
    // The JDK remembers a missing name for ten seconds, and only this kind of file overrides that.
    files.put("java.security", "networkaddress.cache.ttl=5\nnetworkaddress.cache.negative.ttl=0\n");
    files.put(
        "founders",
        StartScripts.lines(
            layout.founders().ids().stream().map(id -> serverLine(addresses, id, layout.route()))));
    files.put(
        "peers",
        StartScripts.lines(
            Stream.concat(
                layout.oldMembers().stream().map(OldMember::address),
                layout.boots().keySet().stream()
                    .map(id -> serverLine(addresses, id, layout.route())))));
    return files;
  }

  @Override
  public Map<String, String> verifiers(String password) {
    try {
      byte[] hash =
          MessageDigest.getInstance("SHA-1").digest((SUPER_USER + ":" + password).getBytes(UTF_8));
      return Map.of("super-digest", SUPER_USER + ":" + Base64.getEncoder().encodeToString(hash));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-1", e);
    }
  }

  @Override
  public MemberClient connect(ClusterAddresses addresses, String address, MemberAccess access) {
    return new ZooKeeperMember(addresses, new InetSocketAddress(address, CLIENT), access);
  }

  @Override
  public String peerAddress(ClusterAddresses addresses, MemberId id, PeerRoute route) {
    return serverLine(addresses, id, route);
  }

  /** A client address in the line opens a plain port, whatever the static settings say. */
  static String serverLine(ClusterAddresses addresses, MemberId id, PeerRoute route) {
    return "server.%s=%s:%d:%d:participant%s"
        .formatted(
            id,
            addresses.host(id),
            PEER,
            ELECTION,
            route == PeerRoute.PLAIN ? ";0.0.0.0:" + CLIENT : "");
  }

  @Override
  public Optional<LoginProvider> loginProvider() {
    return Optional.of(new ZooKeeperLoginProvider());
  }

  @Override
  public Optional<MigrationSource> migrationSource() {
    return Optional.of(new ZooKeeperSource());
  }

  @Override
  public Optional<SourceReader> sourceReader() {
    return Optional.of(new ZooKeeperSourceReader());
  }

  @Override
  public EngineData data() {
    return new ZooKeeperData();
  }

  @Override
  public StoreProvider.StoreClient storeClient(
      Supplier<ConnectionSecret> connection, String scope) {
    return new ZooKeeperSession(connection);
  }
}
