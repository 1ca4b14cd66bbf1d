package dev.elected.engine.etcd;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Encryption;
import dev.elected.engine.ServerConfig;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MemberId;
import dev.elected.support.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes one config file for each member that may start. */
final class EtcdConfig {
  private static final ObjectMapper YAML =
      YAMLMapper.builder().disable(YAMLGenerator.Feature.SPLIT_LINES).build();

  private static final String ANY = "0.0.0.0";

  /**
   * A way to /dev/null that exists only while the data disk has a database. Beside a kept log disk,
   * etcd would take a blank data disk for an empty keyspace and serve it. Its image has no shell to
   * check that, but it opens its log files before it makes any directory, and ends if it cannot.
   */
  static final String THROUGH_THE_DATA =
      ServerConfig.DATA + "/etcd/member/snap/../../../../dev/null";

  private final ClusterAddresses addresses;
  private final Encryption encryption;
  private final ObjectNode shared = YAML.createObjectNode();

  EtcdConfig(ServerConfig serverConfig) {
    addresses = serverConfig.addresses();
    encryption = serverConfig.encryption();
    shared.put("logger", "zap").put("pre-vote", true).put("enable-grpc-gateway", true);
    EtcdSettings settings = EtcdSettings.of(serverConfig.settings());
    shared
        .put("auto-compaction-mode", "periodic")
        .put(EtcdSettings.RETENTION, settings.compactsByRevision() ? "100000" : "1h")
        .setAll(settings.values());
    shared
        .put("data-dir", ServerConfig.DATA + "/etcd")
        .put("listen-client-urls", clientUrls())
        .put("listen-peer-urls", peerUrls())
        .put("listen-metrics-urls", Etcd.url(ANY, Etcd.METRICS))
        .put("initial-cluster-token", addresses.clusterId())
        .put("strict-reconfig-check", true);

    if (encryption.takesTls()) {
      secure();
    }
  }

  /** One port can take both. */
  private String clientUrls() {
    List<String> urls = new ArrayList<>();
    if (encryption.takesTls()) {
      urls.add(Etcd.secureUrl(ANY, Etcd.CLIENT));
    }
    if (encryption.takesPlainClients()) {
      urls.add(Etcd.url(ANY, Etcd.CLIENT));
    }
    return String.join(",", urls);
  }

  /** A level serves the routes on both sides of it. */
  private String peerUrls() {
    return Stream.of(PeerRoute.values())
        .limit(encryption.level() + 1L)
        .skip(Math.max(0, encryption.level() - 1))
        .map(route -> Etcd.peerUrl(ANY, route))
        .collect(Collectors.joining(","));
  }

  private void secure() {
    security("client", "server", encryption.clientCertificates());
    // A peer dials from its pod's address, which no certificate names. Before 3.6 the file has no
    // key for that check, and takes the name of the field behind the flag.
    security("peer", "peer", true).put("skip-client-san-verification", true);
    shared.putObject("PeerTLSInfo").put("SkipClientSANVerify", true);
  }

  /** Naming a CA is enough to make etcd ask for a certificate. */
  private ObjectNode security(String port, String files, boolean mutual) {
    String path = Encryption.FILES + "/" + files;
    ObjectNode section =
        shared
            .putObject(port + "-transport-security")
            .put("cert-file", path + ".crt")
            .put("key-file", path + ".key");
    return mutual
        ? section.put("client-cert-auth", true).put("trusted-ca-file", path + "-ca.crt")
        : section;
  }

  Map<String, String> files(Layout layout) {
    Map<String, String> files = new TreeMap<>();
    layout
        .boots()
        .forEach((id, boot) -> files.put(addresses.member(id) + ".yaml", file(id, boot, layout)));
    return files;
  }

  private String file(MemberId id, Layout.Boot boot, Layout layout) {
    // The initial-* settings count only on a blank disk. With no peer to ask, that cannot start.
    Collection<MemberId> initial =
        switch (boot) {
          case FOUND -> layout.founders().ids();
          case JOIN -> layout.boots().keySet();
          case RESUME -> List.of(id);
        };
    Function<MemberId, String> peerUrl = peer -> Etcd.peerUrl(addresses.host(peer), layout.route());
    List<String> peers =
        Stream.concat(
                initial.stream().map(peer -> addresses.member(peer) + "=" + peerUrl.apply(peer)),
                layout.oldMembers().stream()
                    .filter(unused -> boot == Layout.Boot.JOIN)
                    .flatMap(
                        old ->
                            Stream.of(old.address().split(",", -1))
                                .map(url -> old.podName() + "=" + url)))
            .toList();
    String scheme =
        encryption.clientsFirst() || (encryption.level() > 1 && !encryption.membersOnly())
            ? "https://"
            : "http://";
    ObjectNode config =
        shared
            .deepCopy()
            .put("name", addresses.member(id))
            .put("advertise-client-urls", scheme + addresses.host(id) + ":" + Etcd.CLIENT)
            .put("initial-advertise-peer-urls", peerUrl.apply(id))
            .put("initial-cluster-state", boot == Layout.Boot.FOUND ? "new" : "existing")
            .put("initial-cluster", String.join(",", peers));
    if (layout.logDisks().includes(id)) {
      config.put("wal-dir", ServerConfig.LOG + "/etcd-wal");
      if (boot == Layout.Boot.RESUME) {
        config.putArray("log-outputs").add("stderr").add(THROUGH_THE_DATA);
      }
    }
    return Json.write(YAML.writer(), config);
  }
}
