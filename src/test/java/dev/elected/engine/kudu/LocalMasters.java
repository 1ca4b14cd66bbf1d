package dev.elected.engine.kudu;

import static java.util.Objects.requireNonNull;

import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.RootLogin;
import dev.elected.quorum.Ids;
import dev.elected.quorum.ledger.PeerRoute;
import java.io.IOException;
import java.net.JarURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;

/** Real masters from Apache's test build, each on a loopback address of its own. */
final class LocalMasters implements AutoCloseable {
  private static final ClusterAddresses SITE = new ClusterAddresses("test", "kudu", "cluster");

  private final Path root;
  private final Path home;
  private final String subnet =
      "127.%d.%d."
          .formatted(
              ThreadLocalRandom.current().nextInt(1, 255),
              ThreadLocalRandom.current().nextInt(256));
  private final Map<Integer, Process> servers = new HashMap<>();
  private final Map<Integer, MemberClient> clients = new HashMap<>();

  LocalMasters(Path root) throws IOException {
    this.root = root;
    home = root.resolve("kudu");
    var marker = getClass().getResource("/META-INF/apache-kudu-test-binary.properties");
    var connection = (JarURLConnection) requireNonNull(marker, "kudu-binary").openConnection();
    JarFile jar = connection.getJarFile();
    for (JarEntry entry : Collections.list(jar.entries())) {
      String name = entry.getName().replaceFirst("^[^/]*/", "");
      if (!entry.isDirectory() && (name.equals("bin/kudu") || name.startsWith("lib/"))) {
        Files.createDirectories(home.resolve(name).getParent());
        Files.copy(jar.getInputStream(entry), home.resolve(name));
      }
    }
    home.resolve("bin/kudu").toFile().setExecutable(true);
  }

  /** Starts the master on a blank disk, with the addresses of members 1 to {@code size}. */
  void start(int id, int size) throws IOException {
    String names =
        Ids.upTo(7).stream()
            .map(member -> SITE.host(member) + "=" + subnet + member)
            .collect(Collectors.joining(","));
    String masters =
        Ids.upTo(size).stream()
            .map(member -> new Kudu().endpoint(SITE.host(member)))
            .collect(Collectors.joining(","));
    var server =
        new ProcessBuilder(
                home.resolve("bin/kudu").toString(),
                "master",
                "run",
                "--wall_clock_jump_detection=disabled",
                "--time_source=system_unsync",
                "--unlock_unsafe_flags",
                "--unlock_experimental_flags",
                "--logtostderr",
                "--never_fsync",
                "--superuser_acl=" + Kudu.USER,
                "--master_auto_join_retry_interval_secs=1",
                "--dns_addr_resolution_override=" + names,
                "--master_addresses=" + masters,
                "--rpc_bind_addresses=" + subnet + id,
                "--webserver_interface=" + subnet + id,
                "--fs_wal_dir=" + Files.createTempDirectory(root, "master-" + id))
            .redirectErrorStream(true)
            .redirectOutput(root.resolve("master-" + id + ".log").toFile());
    server.environment().put("LD_LIBRARY_PATH", home.resolve("lib").toString());
    server.environment().put("SASL_PATH", home.resolve("lib/sasl2").toString());
    servers.put(id, server.start());
  }

  void kill(int id) {
    servers.remove(id).destroyForcibly().onExit().join();
  }

  MemberClient client(int id) {
    return clients.computeIfAbsent(
        id,
        unused ->
            new Kudu()
                .connect(
                    SITE,
                    subnet + id,
                    new MemberAccess(
                        "",
                        RootLogin.NONE,
                        Map.of(),
                        "",
                        PeerRoute.PLAIN,
                        Map.of(),
                        new AtomicReference<>(""))));
  }

  @Override
  public void close() {
    clients.values().forEach(MemberClient::close);
    Map.copyOf(servers).keySet().forEach(this::kill);
  }
}
