package dev.elected.monitoring;

import dev.elected.api.backup.BackupSummary;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.cluster.observe.ReplicationLag;
import io.fabric8.kubernetes.api.model.Condition;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Every gauge is read from status at each scrape, so none can outlast its resource or member. */
record Gauges(PrometheusRegistry registry, StatusMetrics metrics, ReplicationLag lags) {

  /** Takes one sample of one resource. */
  private interface Sample {
    void of(double value, String... labels);
  }

  void register() {
    ofClusters();
    ofElection("has_leader", "1 while there is a leader.", one -> bit(!one.leader().isEmpty()));
    ofElection("term", "The latest term.", StatusSample::term);
    gauge(
        "spec_pending",
        "1 while status does not answer the latest spec.",
        (one, sample) -> sample.of(bit(!one.specAnswered())));
    gauge(
        "last_progress_timestamp_seconds",
        "When a resource that is not at rest last advanced.",
        (one, sample) ->
            one.lastProgressTime()
                .map(Gauges::seconds)
                .ifPresent(time -> sample.of(time.doubleValue())));
    gauge(
        "condition",
        "1 if the condition is true, under its present reason.",
        Gauges::conditions,
        "type",
        "reason");
    gauge(
        "member_leader",
        "1 for the member that leads.",
        (one, sample) ->
            one.members().forEach(it -> sample.of(bit(it.pod().equals(one.leader())), it.pod())),
        "member");
    gauge(
        "member_ready",
        "1 for a member that serves in a cluster, or could lead a group.",
        (one, sample) -> one.members().forEach(it -> sample.of(bit(it.ready()), it.pod())),
        "member");
  }

  private static void conditions(StatusSample one, Sample sample) {
    for (Condition it : one.conditions()) {
      sample.of(bit(it.getStatus().equals("True")), it.getType(), it.getReason());
    }
  }

  private void ofClusters() {
    ofCluster(
        "voters", "Voters in the committed configuration.", one -> one.getStatus().replicas());
    ofCluster(
        "incarnation",
        "Rises with each restore and recovery.",
        one -> one.getStatus().incarnation());
    ofCluster(
        "quorum_margin",
        "Voters that can fail with the quorum kept; negative without one.",
        Gauges::margin);
    gauge(
        "member_lag_entries",
        "Log entries that a member is behind its leader.",
        this::lag,
        "member");
    ofCluster(
        "backup_schedule_enabled",
        "1 if spec.backup is set.",
        one -> bit(one.getSpec().backup() != null));
    ofBackup("success", BackupSummary::lastSuccess);
    ofBackup("failure", BackupSummary::lastFailure);
    ofCluster(
        "certificate_expiry_timestamp_seconds",
        "When the first of the certificates in use expires.",
        one -> one.getStatus().tls() == null ? null : seconds(one.getStatus().tls().expiryTime()));
  }

  private static @Nullable Integer margin(ElectedCluster cluster) {
    ClusterStatus status = cluster.getStatus();
    int old = status.migration() == null ? 0 : status.migration().servingVoters();
    return cluster.getSpec().hibernate() || status.replicas() == 0
        ? null
        : status.readyReplicas() + old - (status.replicas() / 2 + 1);
  }

  private void lag(StatusSample one, Sample sample) {
    if (one.cluster().isPresent()) {
      Map<Integer, Long> behind = lags.of(one.key().namespace(), one.key().name());
      for (StatusSample.MemberSample member : one.members()) {
        Long entries = behind.get(member.id());
        if (entries != null) {
          sample.of(entries.doubleValue(), member.pod());
        }
      }
    }
  }

  private void ofBackup(
      String outcome, Function<BackupSummary, BackupSummary.@Nullable Entry> entry) {
    ofCluster(
        "backup_last_" + outcome + "_timestamp_seconds",
        "When a scheduled backup last ended in " + outcome + ".",
        one ->
            Optional.ofNullable(one.getStatus().backup())
                .map(entry)
                .map(last -> seconds(last.completionTime()))
                .orElse(null));
  }

  private void ofElection(String name, String help, ToLongFunction<StatusSample> value) {
    gauge(
        name,
        help,
        (one, sample) -> {
          if (one.holdsElections()) {
            sample.of((double) value.applyAsLong(one));
          }
        });
  }

  private void ofCluster(
      String name, String help, Function<ElectedCluster, @Nullable Number> value) {
    gauge(
        name,
        help,
        (one, sample) ->
            one.cluster().map(value).ifPresent(number -> sample.of(number.doubleValue())));
  }

  private void gauge(
      String name, String help, BiConsumer<StatusSample, Sample> read, String... labels) {
    GaugeWithCallback.builder()
        .name("elected_" + name)
        .help(help)
        .labelNames(ResourceKey.labelNames(labels))
        .callback(series -> metrics.readings().forEach(one -> read.accept(one, once(series, one))))
        .register(registry);
  }

  /** A pod and its namesake can both be in a group for a moment, and a duplicate fails a scrape. */
  private static Sample once(GaugeWithCallback.Callback series, StatusSample of) {
    Set<List<String>> taken = new HashSet<>();
    return (value, more) -> {
      if (taken.add(List.of(more))) {
        series.call(value, of.key().labels(more));
      }
    };
  }

  private static @Nullable Long seconds(@Nullable String time) {
    return time == null || time.isEmpty() ? null : Instant.parse(time).getEpochSecond();
  }

  private static int bit(boolean holds) {
    return holds ? 1 : 0;
  }
}
