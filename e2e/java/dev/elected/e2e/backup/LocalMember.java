package dev.elected.e2e.backup;

import dev.elected.backup.job.Task;
import dev.elected.connect.ConnectionSecret;
import dev.elected.election.Ports;
import dev.elected.election.StoreProvider;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Release;
import dev.elected.engine.data.Disks;
import dev.elected.engine.data.RestoreTarget;
import dev.elected.quorum.member.MemberId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A member on loopback, with its files where a pod has them. */
abstract class LocalMember implements AutoCloseable {
  final Path home;
  final int id;
  final boolean logDisk;
  final Disks disks;
  final List<String> features = new ArrayList<>();
  final int port = Ports.free();
  final int peerPort = Ports.free();

  private final String engine;
  private final Release release;
  private Process process;

  LocalMember(String engine, String version, Path home, int id, boolean logDisk)
      throws IOException {
    this.engine = engine;
    this.release = Release.parse(version).orElseThrow();
    this.home = home;
    this.id = id;
    this.logDisk = logDisk;
    disks = Disks.under(home, logDisk);
    Files.createDirectories(disks.data());
    Files.createDirectories(disks.log());
  }

  /** Takes an engine and its version, such as "zookeeper 3.8.6". */
  static LocalMember of(String server, Path home, int id, boolean logDisk) throws IOException {
    String version = server.substring(server.indexOf(' ') + 1);
    return server.startsWith("etcd")
        ? new LocalEtcd(version, home, id, logDisk)
        : new LocalZooKeeper(version, home, id, logDisk);
  }

  /** A connection to one member. */
  interface Client extends AutoCloseable {
    /** Writes all in one transaction, and returns its revision or zxid. */
    long commit(Map<String, String> created, Map<String, String> changed) throws Exception;

    Map<String, String> read() throws Exception;

    String get(String key) throws Exception;

    @Override
    void close();
  }

  abstract Client connect() throws IOException;

  /** Its item of the connection string. */
  abstract String endpoint();

  abstract String peerAddress();

  abstract StoreProvider.StoreClient groupStores();

  final ConnectionSecret connection() {
    return ConnectionSecret.of(Map.of("endpoints", endpoint()));
  }

  /** The command for a first start among those founders; with none, a blank disk must not start. */
  abstract List<String> command(List<LocalMember> founders) throws IOException;

  abstract boolean serves() throws IOException;

  abstract boolean leads() throws IOException;

  abstract int voters() throws IOException;

  static void found(LocalMember... founders) throws IOException {
    for (LocalMember member : founders) {
      member.launch(List.of(founders));
    }
    Stream.of(founders).forEach(LocalMember::awaitServing);
  }

  void launch(List<LocalMember> founders) throws IOException {
    process = Programs.start(command(founders), home);
  }

  void awaitServing() {
    Programs.await(process, home, this::serves);
  }

  void resume() throws IOException {
    launch(List.of());
    awaitServing();
  }

  RestoreTarget target(String token) {
    return new RestoreTarget(
        engine,
        release,
        "engine",
        "operator",
        new ClusterAddresses("ns", "c", "id"),
        new MemberId(id),
        logDisk,
        peerAddress(),
        token,
        0,
        features,
        "");
  }

  Task.Source source() {
    return new Task.Source(engine, release.toString(), "ns/c", "127.0.0.1", logDisk);
  }

  /** Kills it. */
  @Override
  public void close() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }
}
