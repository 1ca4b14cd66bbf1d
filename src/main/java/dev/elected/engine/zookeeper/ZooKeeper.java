package dev.elected.engine.zookeeper;

import dev.elected.backup.job.EngineData;
import dev.elected.election.StoreProvider;
import java.util.function.Supplier;
import dev.elected.backup.zookeeper.ZooKeeperData;
import dev.elected.election.zookeeper.ZooKeeperSession;
import dev.elected.connect.Connection;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.engine.Access;
import dev.elected.engine.Blueprint;
import dev.elected.engine.Engine;
import dev.elected.engine.MemberClient;
import dev.elected.api.Refusal;
import dev.elected.engine.Release;
import dev.elected.engine.Scripts;
import dev.elected.engine.Site;
import dev.elected.quorum.Layout;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.Route;
import dev.elected.quorum.Traits;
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
  public Traits traits() {
    return new Traits(
        Traits.Joining.UNANNOUNCED, /* handsOver= */ false, /* fencesRemoved= */ false);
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
  public List<String> ownedSettings() {
    return List.of(
        "data(log)?dir",
        "(db|datadir)[.]autocreate",
        "snapshot[.]trust[.]empty",
        "forcesync",
        "(secure)?clientport(address)?",
        "(server|group|weight)[.].*",
        "version",
        "peertype",
        "dynamicconfigfile",
        "(reconfig|standalone)enabled",
        "quorumlistenonallips",
        "electionportbindretry",
        "oraclepath",
        "multiaddress[.].*",
        "skipacl",
        "digestauthenticationprovider[.].*",
        "admin[.].*",
        "sslquorum|portunification|client[.]portunification",
        "ssl[.](quorum[.])?((key|trust)store[.].*|clientauth|hostnameverification)",
        "servercnxnfactory");
  }

  @Override
  public void checkManageable(Blueprint blueprint) {
    LockoutSettings.refuse(blueprint);
  }

  @Override
  public Container container(Blueprint blueprint) {
    // Without a limit of its own, the pod may still get one from a LimitRange, or else sees its
    // node's.
    long budget =
        blueprint.memoryLimit().orElse(Math.max(blueprint.memoryRequest().orElse(0), 1024 * MIB));
    return new ContainerBuilder()
        .withCommand("bash", Blueprint.FILES + "/start.sh")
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
        .withReadinessProbe(Scripts.readinessProbe())
        .build();
  }

  @Override
  public Map<String, String> files(Blueprint blueprint, Layout layout) {
    Map<String, String> files = new TreeMap<>(Scripts.admission(blueprint, layout));
    for (String name : List.of("start.sh", "ready.sh", "logback.xml")) {
      files.put(name, Scripts.resource(ZooKeeper.class, name));
    }
    Site site = blueprint.site();
    files.put("zoo.cfg", ZooConfig.staticFile(blueprint));
    files.put("probe-port", Integer.toString(ZooConfig.plainPort(blueprint.encryption())));
    files.put("jvm-options", Scripts.lines(JvmOptions.of(blueprint, this).stream()));
    // The JDK remembers a missing name for ten seconds, and only this kind of file overrides that.
    files.put("java.security", "networkaddress.cache.ttl=5\nnetworkaddress.cache.negative.ttl=0\n");
    files.put(
        "founders",
        Scripts.lines(
            MemberId.upTo(layout.founders()).stream()
                .map(id -> serverLine(site, id, layout.route()))));
    files.put(
        "peers",
        Scripts.lines(
            layout.boots().keySet().stream().map(id -> serverLine(site, id, layout.route()))));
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
  public boolean refusedBlankDisk(String lastWords) {
    return Scripts.refusedBlankDisk(lastWords);
  }

  @Override
  public String endpoint(String host) {
    return host + ":" + CLIENT;
  }

  @Override
  public MemberClient connect(Site site, String address, Access access) {
    return new ZooKeeperMember(site, new InetSocketAddress(address, CLIENT), access);
  }

  @Override
  public String peerAddress(Site site, MemberId id, Route route) {
    return serverLine(site, id, route);
  }

  /** A client address in the line opens a plain port, whatever the static settings say. */
  static String serverLine(Site site, MemberId id, Route route) {
    return "server.%s=%s:%d:%d:participant%s"
        .formatted(
            id, site.host(id), PEER, ELECTION, route == Route.PLAIN ? ";0.0.0.0:" + CLIENT : "");
  }


@Override
public EngineData data() { return new ZooKeeperData(); }

@Override
public StoreProvider.Client storeClient(Supplier<Connection> connection) { return new ZooKeeperSession(connection); }
}
