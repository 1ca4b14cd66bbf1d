package dev.elected.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.api.Refusal;
import dev.elected.engine.all.Engines;
import dev.elected.quorum.ledger.Layout;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings as they stand in upstream's samples, in charts' values and in blogs. */
class PastedSettingsTest {
  private static ServerConfig config(String version, String settings, String... options) {
    ServerConfig given = ServerConfigs.of(settings, options);
    return new ServerConfig(
        given.addresses(),
        Release.parse(version).orElseThrow(),
        given.settings(),
        given.jvmOptions(),
        given.memoryRequest(),
        given.memoryLimit(),
        Encryption.NONE,
        false,
        AuthMode.OFF);
  }

  private static String files(String name, String version, String settings, String... options) {
    Engine engine = Engines.named(name);
    ServerConfig config = config(version, settings, options);
    engine.checkSettings(config);
    var files = engine.files(config, ServerConfigs.layout(Layout.Boot.FOUND, Layout.Boot.FOUND));
    // An encoded jar holds any two letters.
    files.keySet().removeIf(file -> file.endsWith(".base64"));
    return String.join("\n", files.values());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      etcd      | 3.5.33 | quota-backend-bytes: 8Gi                    | quota-backend-bytes: 8589934592
      etcd      | 3.5.33 | quota-backend-bytes: '8589934592'           | quota-backend-bytes: 8589934592
      etcd      | 3.5.33 | max-request-bytes: 10 MB                    | max-request-bytes: 10000000
      etcd      | 3.5.33 | auth-token-ttl: 5m                          | auth-token-ttl: 300
      etcd      | 3.5.33 | election-timeout: 2.5s                      | election-timeout: 2500
      etcd      | 3.5.33 | heartbeat-interval: '200'                   | heartbeat-interval: 200
      etcd      | 3.5.33 | grpc-keepalive-timeout: 1m30s               | grpc-keepalive-timeout: 90000000000
      etcd      | 3.5.33 | auto-compaction-retention: 1                | auto-compaction-retention: "1"
      etcd      | 3.5.33 | auto-compaction-retention: 2d               | auto-compaction-retention: "172800s"
      etcd      | 3.5.33 | experimental-initial-corrupt-check: 'True'  | experimental-initial-corrupt-check: true
      etcd      | 3.5.33 | snapshot-count: 10_000                      | snapshot-count: 10000
      etcd      | 3.5.33 | enable-pprof: false, metrics: extensive     | metrics: "extensive"
      etcd      | 3.6.11 | feature-gates: InitialCorruptCheck=true     | feature-gates: "InitialCorruptCheck=true"
      zookeeper | 3.9.4  | tickTime: 2s, initLimit: 20s                | initLimit=10
      zookeeper | 3.9.4  | tickTime: 2000, initLimit: 10, syncLimit: 5 | syncLimit=5
      zookeeper | 3.9.4  | preAllocSize: 64Mi                          | preAllocSize=65536
      zookeeper | 3.9.4  | jute.maxbuffer: 0xfffff                     | -Djute.maxbuffer=1048575
      zookeeper | 3.9.4  | jute.maxbuffer: 4Mi                         | -Djute.maxbuffer=4194304
      zookeeper | 3.9.4  | autopurge.purgeInterval: 1d                 | autopurge.purgeInterval=24
      zookeeper | 3.9.4  | maxSessionTimeout: 1 min                    | maxSessionTimeout=60000
      zookeeper | 3.8.6  | snapCount: 100000, globalOutstandingLimit: 1000, commitLogCount: 500 | commitLogCount=500
      zookeeper | 3.8.6  | 4lw.commands.whitelist: [stat, cons]        | mntr,stat,cons
      zookeeper | 3.9.4  | jute.maxbuffer.extrasize: 2Ki               | jute.maxbuffer.extrasize=2048
      kudu      | 1.18.1 | rpc_max_message_size: 100Mi                 | --rpc_max_message_size=104857600
      kudu      | 1.18.1 | memory_limit_hard_bytes: 2Gi                | --memory_limit_hard_bytes=2147483648
      kudu      | 1.18.1 | raft_heartbeat_interval_ms: 1s              | --raft_heartbeat_interval_ms=1000
      kudu      | 1.18.1 | block_cache_capacity_mb: 1Gi                | --block_cache_capacity_mb=1024
      """)
  void takesEffectInTheUnitOfItsKey(String engine, String version, String settings, String line) {
    assertThat(files(engine, version, settings)).contains(line + "\n").doesNotContain("Gi");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      etcd      | 3.5.33 | quota-backend-byte: 1                    | spec.config.quota-backend-bytes
      etcd      | 3.5.33 | quotaBackendBytes: 1                     | spec.config.quota-backend-bytes
      etcd      | 3.5.33 | ETCD_SNAPSHOT_COUNT: 1                   | spec.config.snapshot-count
      etcd      | 3.5.33 | client-cert-auth: true                   | spec.tls
      etcd      | 3.5.33 | peer-auto-tls: true                      | spec.tls
      etcd      | 3.7.1  | experimental-initial-corrupt-check: true | InitialCorruptCheck
      etcd      | 3.7.1  | experimental-corrupt-check-time: 1h      | spec.config.corrupt-check-time
      etcd      | 3.6.11 | enable-v2: true                          | removed
      etcd      | 3.5.33 | quota-backend-bytes: plenty              | a size
      etcd      | 3.5.33 | grpc-keepalive-timeout: 20               | give a unit
      etcd      | 3.5.33 | heartbeat-interval: 5s                   | five times
      etcd      | 3.5.33 | log-level: verbose                       | debug, info
      etcd      | 3.5.33 | tls-min-version: 1.2                     | TLS1.2
      etcd      | 3.5.33 | auth-token: jwt                          | priv-key
      etcd      | 3.6.11 | feature-gates: InitialCorruptCheck       | =true
      zookeeper | 3.9.4  | electionAlg: 0                           | takes 3
      zookeeper | 3.9.4  | snapshot.compression.method: gzip        | gz or snappy
      etcd      | 3.5.33 | quota-backend-bytes: 8                   | give a unit
      etcd      | 3.5.33 | max-concurrent-streams: 5000000000       | at most
      zookeeper | 3.9.4  | maxSessionTimeout: 60                    | milliseconds
      zookeeper | 3.9.4  | autopurge.snapRetainCount: 1             | 3 or more
      zookeeper | 3.9.4  | maxClientCnxn: 60                        | spec.config.maxClientCnxns
      zookeeper | 3.9.4  | zookeeper.snapCount: 60                  | spec.config.snapCount
      zookeeper | 3.9.4  | autopurge: {purgeInterval: 1}            | autopurge.purgeInterval
      zookeeper | 3.9.4  | autopurge.purgeInterval: 30m             | whole hours
      zookeeper | 3.9.4  | heapSize: 1024                           | spec.jvmOptions
      zookeeper | 3.9.4  | jute.maxbuffer: 4Gi                      | 2147483647
      zookeeper | 3.9.4  | DATADIR: x                               | set by the operator
      zookeeper | 3.9.4  | server.4: x                              | set by the operator
      zookeeper | 3.9.4  | nio.numWorkerThreads: 4                  | Netty
      zookeeper | 3.9.4  | enforce.auth.schemes: sasl               | enforce.auth.enabled
      kudu      | 1.17.1 | block_cache_eviction_policy: SLRU        | kudu 1.17
      kudu      | 1.18.1 | max_num_column: 1                        | spec.config.max_num_columns
      """)
  void isRefusedWithWhatToWriteInstead(
      String engine, String version, String settings, String advice) {
    assertThatThrownBy(() -> files(engine, version, settings))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(settings.substring(0, settings.indexOf(':')))
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource({
    "etcd, ETCD_QUOTA_BACKEND_BYTES, 1, spec.config.quota-backend-bytes",
    "etcd, ETCD_ROOT_PASSWORD, a, spec.auth",
    "etcd, ALLOW_NONE_AUTHENTICATION, yes, spec.auth",
    "etcd, ETCD_LISTEN_CLIENT_URLS, a, operator",
    "zookeeper, JVMFLAGS, -Xmx1g, spec.jvmOptions",
    "zookeeper, SERVER_JVMFLAGS, -Xmx1g, spec.jvmOptions",
    "zookeeper, ALLOW_EMPTY_PASSWORD, yes, spec.tls",
    "zookeeper, ZOO_TICK_TIME, 1, spec.config.tickTime",
    "zookeeper, ZOO_MAX_CLIENT_CNXNS, 1, spec.config.maxClientCnxns",
    "zookeeper, ZOO_HEAP_SIZE, 1, spec.jvmOptions",
    "zookeeper, JAVA_TOOL_OPTIONS, -Xmx1g, spec.jvmOptions",
    "zookeeper, JAVA_TOOL_OPTIONS, -Dzookeeper.extendedTypesEnabled=true, spec.config.extendedTypesEnabled",
    "kudu, MASTER_ARGS, a, spec.config"
  })
  void refusesAVariableThatOnlyOtherImagesRead(
      String name, String variable, String value, String advice) {
    Engine engine = Engines.named(name);
    ServerConfig config = config(name.equals("etcd") ? "3.5.33" : "3.9.4", "");

    engine.checkVariable("env", "TZ", "UTC", config);
    assertThatThrownBy(() -> engine.checkVariable("env", variable, value, config))
        .hasMessageContaining(variable)
        .hasMessageContaining(advice);
  }

  /** The memory limit is 1Gi. */
  @ParameterizedTest
  @CsvSource({
    "-Xmx512m -XX:MaxRAMPercentage=50.0, Keep one",
    "-Xms900m, 768 MiB",
    "-Xmx2g, limits.memory",
    "-Dzookeeper.root.logger=WARN, logback.xml",
    "-XX:+UseConcMarkSweepGC, UseG1GC",
    "-XX:+PrintGCDetails -XX:+PrintGCDateStamps, -Xlog:gc",
    "-XX:MaxPermSize=128m, no longer",
    "-Xmx512, unit",
    "-Xms600m -XX:MaxRAMPercentage=50, 512 MiB",
    "-XX:+UseG1GC -XX:+UseZGC, Keep one",
    "-Dzookeeper.maxClientCnxns=5, spec.config.maxClientCnxns",
    "-Djute.maxbuffer=4Mi, spec.config.jute.maxbuffer"
  })
  void refusesJvmOptionsThatCannotWork(String options, String cause) {
    assertThatThrownBy(() -> files("zookeeper", "3.9.4", "", options.split(" ", -1)))
        .hasMessageContaining("spec.jvmOptions")
        .hasMessageContaining(cause);
  }

  @Test
  void respellsAHeapSizeForTheJvm() {
    assertThat(files("zookeeper", "3.9.4", "", "-Xmx512Mi")).contains("-Xmx524288k");
  }

  @ParameterizedTest
  @CsvSource({
    "3.5.2, , lose",
    "3.4.16, , lose",
    "3.5.5, 3.5.2, lose",
    "3.7.1, 3.6.0, 3.6.11",
    "3.6.4, 3.5.16, 3.5.32"
  })
  void refusesAnEtcdThatUpstreamCallsUnsafeUnlessItRuns(
      String wanted, String running, String cause) {
    Engine etcd = Engines.named("etcd");
    Optional<Release> release = Release.parse(wanted);

    assertThatThrownBy(
            () ->
                etcd.checkRelease(
                    release.orElseThrow(), Optional.ofNullable(running).flatMap(Release::parse)))
        .hasMessageContaining(cause);
    etcd.checkRelease(release.orElseThrow(), release);
  }

  @Test
  void refusesAChangeThatWouldCrashOrDelete() {
    Engine etcd = Engines.named("etcd");
    Engine zk = Engines.named("zookeeper");

    etcd.checkChange(config("3.6.11", "snapshot-count: 1"), config("3.7.1", ""));
    assertThatThrownBy(() -> etcd.checkChange(config("3.6.11", ""), config("3.7.1", "")))
        .hasMessageContaining("snapshot-count");
    assertThatThrownBy(
            () ->
                zk.checkChange(config("3.9.4", "extendedTypesEnabled: true"), config("3.9.4", "")))
        .hasMessageContaining("TTL");
  }
}
