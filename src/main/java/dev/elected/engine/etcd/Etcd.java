package dev.elected.engine.etcd;

import dev.elected.connect.ConnectionSecret;
import dev.elected.election.Register;
import dev.elected.election.Store;
import dev.elected.election.StoreProvider;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Engine;
import dev.elected.engine.LoginProvider;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.MigrationSource;
import dev.elected.engine.Release;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.Settings;
import dev.elected.engine.data.EngineData;
import dev.elected.engine.etcd.data.EtcdData;
import dev.elected.engine.source.SourceReader;
import dev.elected.quorum.Capabilities;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** etcd, whose image has no shell: all that a member may do at start is in its config file. */
public final class Etcd implements Engine, EngineData.Provider, StoreProvider {
  static final int CLIENT = 2379;
  static final int PEER = 2380;
  static final int METRICS = 2381;
  static final int INTERIM = 2382;

  /**
   * The files are mounted under the cluster's namespace, and read under the pod's. So a pod that is
   * restored into another namespace finds none, and ends before it can join the original.
   */
  private static final String ONLY_IN = "/etc/elected-only-in-its-own-namespace/";

  private static final String NAMESPACE = "ELECTED_POD_NAMESPACE";

  @Override
  public String name() {
    return "etcd";
  }

  @Override
  public Capabilities capabilities() {
    return new Capabilities(
        Capabilities.Joining.ANNOUNCED,
        /* handsOver= */ true,
        /* fencesRemoved= */ true,
        /* missesChanges= */ false);
  }

  @Override
  public SortedMap<String, Integer> ports() {
    return new TreeMap<>(Map.of("client", CLIENT, "peer", PEER, "metrics", METRICS));
  }

  /** A peer port speaks either TLS or plaintext, unlike the client port. */
  @Override
  public SortedMap<String, Integer> interimPorts() {
    return new TreeMap<>(Map.of("peer-interim", INTERIM));
  }

  @Override
  public String peerAddress(ClusterAddresses addresses, MemberId id, PeerRoute route) {
    return peerUrl(addresses.host(id), route);
  }

  @Override
  public String image(Release release) {
    return "gcr.io/etcd-development/etcd:v" + release;
  }

  @Override
  public void checkRelease(Release wanted, Optional<Release> running) {
    EtcdReleases.check(wanted, running);
  }

  @Override
  public void checkChange(ServerConfig running, ServerConfig wanted) {
    EtcdReleases.checkChange(running, wanted);
  }

  @Override
  public void checkSettings(ServerConfig serverConfig) {
    Settings.check(this, serverConfig, Settings.NO_TICK);
    EtcdSettings.of(serverConfig.settings()).check();
  }

  /** One segment in use, and the next. */
  @Override
  public long logReserve() {
    return 2 * 64_000_000L;
  }

  @Override
  public boolean hasChecksums() {
    return true;
  }

  @Override
  public Container container(ServerConfig serverConfig) {
    serverConfig.refuseJvmOptions(name());
    // /health would fail on a full disk, where clients must still get in to make room.
    String health =
        serverConfig.release().isBefore(3, 5, 11) ? "/health?exclude=NOSPACE" : "/readyz";
    var container =
        new ContainerBuilder()
            .withCommand(
                "/usr/local/bin/etcd",
                "--config-file=%s$(%s)/$(%s).yaml"
                    .formatted(ONLY_IN, NAMESPACE, ServerConfig.POD_NAME))
            .addNewEnv()
            .withName(NAMESPACE)
            .withNewValueFrom()
            .withNewFieldRef("v1", "metadata.namespace")
            .endValueFrom()
            .endEnv()
            .addNewVolumeMount()
            .withName(ServerConfig.FILES_VOLUME)
            .withMountPath(ONLY_IN + serverConfig.addresses().namespace())
            .endVolumeMount()
            .withNewReadinessProbe()
            .withNewHttpGet()
            .withPath(health)
            .withPort(new IntOrString("metrics"))
            .endHttpGet()
            .withPeriodSeconds(1)
            .withTimeoutSeconds(2)
            .withFailureThreshold(3)
            .endReadinessProbe();
    serverConfig.memoryLimit().ifPresent(limit -> container.addAllToEnv(memoryVariables(limit)));
    return container.build();
  }

  @Override
  public List<EnvVar> memoryVariables(long limit) {
    return List.of(new EnvVar("GOMEMLIMIT", Long.toString(limit / 4 * 3), null));
  }

  @Override
  public long largestData(ServerConfig serverConfig) {
    return EtcdSettings.of(serverConfig.settings()).quota();
  }

  @Override
  public Map<String, String> files(ServerConfig serverConfig, Layout layout) {
    return new EtcdConfig(serverConfig).files(layout);
  }

  @Override
  public boolean refusedBlankDisk(String lastWords) {
    return lastWords.contains("cannot fetch cluster info from peer urls")
        || lastWords.contains(EtcdConfig.THROUGH_THE_DATA + ": no such file");
  }

  @Override
  public String endpoint(String host) {
    return url(host, CLIENT);
  }

  @Override
  public String secureEndpoint(String host) {
    return secureUrl(host, CLIENT);
  }

  @Override
  public MemberClient connect(ClusterAddresses addresses, String address, MemberAccess access) {
    return new EtcdMember(
        addresses,
        new EtcdChannel(
            new InetSocketAddress(address, CLIENT), access.loginTls(), addresses.service()),
        new InetSocketAddress(address, METRICS),
        access);
  }

  static String peerUrl(String host, PeerRoute route) {
    return switch (route) {
      case PLAIN -> url(host, PEER);
      case INTERIM -> secureUrl(host, INTERIM);
      case SECURE -> secureUrl(host, PEER);
    };
  }

  static String secureUrl(String host, int port) {
    return "https://" + host + ":" + port;
  }

  static String url(String host, int port) {
    return "http://" + host + ":" + port;
  }

  @Override
  public Optional<LoginProvider> loginProvider() {
    return Optional.of(new EtcdLoginProvider());
  }

  @Override
  public Optional<MigrationSource> migrationSource() {
    return Optional.of(new EtcdSource());
  }

  @Override
  public Optional<SourceReader> sourceReader() {
    return Optional.of(new EtcdSourceReader());
  }

  @Override
  public EngineData data() {
    return new EtcdData();
  }

  @Override
  public StoreProvider.StoreClient storeClient(
      Supplier<ConnectionSecret> connection, String scope) {
    var gateway = new EtcdGateway(connection);
    var watch = new EtcdWatch(gateway, scope);
    return new StoreProvider.StoreClient() {
      @Override
      public Store open(String path) {
        return new EtcdStore(gateway, watch, path);
      }

      @Override
      public Register renewals(String path) {
        return EtcdKey.renewals(gateway, watch, path);
      }

      @Override
      public void close() {
        watch.close();
      }
    };
  }
}
