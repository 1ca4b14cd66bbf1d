package dev.elected.monitoring;

import static java.util.Objects.requireNonNull;

import dev.elected.api.cluster.ElectedCluster;
import dev.elected.api.group.ElectedGroup;
import dev.elected.api.user.ElectedUser;
import dev.elected.kube.cache.Informers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows each resource's status through the reconcilers' own watches, and counts what happens
 * between two scrapes. A standby does so too, and so has the same counts when it takes over.
 */
@Singleton
final class StatusMetrics {
  private final Map<ResourceKey, Series> histories = new HashMap<>();

  private final Counter leaderChanges =
      Counter.builder()
          .name("elected_leader_changes_total")
          .help("Leaders, or new terms of a leader, that followed an earlier one.")
          .labelNames(ResourceKey.labelNames())
          .withoutExemplars()
          .build();

  private final Histogram stepDurations =
      Histogram.builder()
          .name("elected_step_duration_seconds")
          .help("How long the Progressing condition kept one reason.")
          .labelNames(ResourceKey.labelNames("step"))
          .classicOnly()
          .classicUpperBounds(1, 5, 15, 60, 300, 900)
          .withoutExemplars()
          .build();

  /** One resource's latest reading, and what is needed to judge the next. */
  private static final class Series {
    final Set<String> steps = new HashSet<>();
    StatusSample latest;
    String reign = "";
    long stepBegan = System.nanoTime();

    Series(StatusSample first) {
      latest = first;
    }
  }

  StatusMetrics(Informers informers) {
    informers.selected(ElectedCluster.class).handle(this::changed);
    informers.selected(ElectedGroup.class).handle(this::changed);
    informers.of(ElectedUser.class, "").handle(this::changed);
  }

  void addTo(PrometheusRegistry registry) {
    registry.register(leaderChanges);
    registry.register(stepDurations);
  }

  synchronized List<StatusSample> readings() {
    return histories.values().stream().map(history -> history.latest).toList();
  }

  private synchronized void changed(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    if (after == null) {
      forget(ResourceKey.of(requireNonNull(before)));
    } else {
      StatusSample.of(after).ifPresent(this::note);
    }
  }

  private void note(StatusSample now) {
    ResourceKey key = now.key();
    Series known = histories.get(key);
    if (known != null && !known.latest.uid().equals(now.uid())) {
      forget(key);
    }
    Series history = histories.computeIfAbsent(key, unused -> new Series(now));
    if (now.holdsElections()) {
      leaderChanges.initLabelValues(key.labels());
    }
    if (!now.leader().isEmpty()) {
      String reign = now.leader() + "/" + now.term();
      if (!history.reign.isEmpty() && !history.reign.equals(reign)) {
        leaderChanges.labelValues(key.labels()).inc();
      }
      history.reign = reign;
    }
    String ended = history.latest.step();
    if (!ended.equals(now.step())) {
      if (!ended.isEmpty()) {
        history.steps.add(ended);
        stepDurations
            .labelValues(key.labels(ended))
            .observe((System.nanoTime() - history.stepBegan) / 1e9);
      }
      history.stepBegan = System.nanoTime();
    }
    history.latest = now;
  }

  private void forget(ResourceKey key) {
    Series history = histories.remove(key);
    if (history != null) {
      leaderChanges.remove(key.labels());
      history.steps.forEach(step -> stepDurations.remove(key.labels(step)));
    }
  }
}
