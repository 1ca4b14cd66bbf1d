package dev.elected.e2e.chaos;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Engine;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** The edits that follow from a seed, good and bad, for one cluster. */
final class Edits {
  /** A bad edit, and what takes it back. */
  private record Bad(String edit, String revert) {}

  private final Cluster cluster;
  private final Random random;
  private final List<Bad> bad = new ArrayList<>();
  private final Set<Bad> standing = new LinkedHashSet<>();
  private boolean tls;
  private int badOnes;

  Edits(Cluster cluster, long seed) {
    this.cluster = cluster;
    this.random = new Random(seed);
    Engine engine = cluster.engine();
    Engine.Config config = engine.config();
    bad.add(new Bad("image: localhost/missing:1", "image: null"));
    bad.add(new Bad("resources: {requests: {cpu: 500}}", "resources: null"));
    bad.add(
        new Bad(
            "config: {%s: %s}".formatted(config.rejectedKey(), config.rejectedValue()),
            "config: {%s: null}".formatted(config.rejectedKey())));
    bad.add(new Bad("version: 9.9.9", "version: " + engine.versions().current()));
    bad.add(
        new Bad("podTemplate: {spec: {hostPID: true}}", "podTemplate: {spec: {hostPID: null}}"));
    bad.add(
        new Bad(
            "podTemplate: {spec: {volumes: [{name: extra, secret: {secretName: absent}}], containers: [{name: %s, volumeMounts: [{name: extra, mountPath: /extra}]}]}}"
                .formatted(engine),
            "podTemplate: {spec: {volumes: null, containers: null}}"));
    bad.add(new Bad("paused: true", "paused: null"));
    bad.add(new Bad("hibernate: true", "hibernate: null"));
  }

  /** Makes the next edit, and returns it. */
  String next() {
    String edit = choose();
    cluster.edit(edit);
    return edit;
  }

  private String choose() {
    int kind = random.nextInt(100);
    if (kind < 30) {
      return "replicas: " + List.of(1, 2, 3, 3, 3, 4, 5).get(random.nextInt(7));
    } else if (kind < 45) {
      return "config: {%s: %d}"
          .formatted(cluster.engine().config().harmlessKey(), 300 + random.nextInt(2));
    } else if (kind < 52) {
      return "minReadySeconds: " + random.nextInt(2);
    } else if (kind < 60) {
      return "service: {labels: {edit: '%d'}}".formatted(random.nextInt(1000));
    } else if (kind < 61) {
      tls = !tls;
      return tls ? "tls: {}" : "tls: null";
    } else if (kind < 80 || standing.isEmpty()) {
      Bad chosen = bad.get(random.nextInt(bad.size()));
      standing.add(chosen);
      badOnes++;
      return chosen.edit();
    }
    return takeBack();
  }

  /** Takes back every bad edit that stands, and returns how many edits that took. */
  int revertAll() {
    int count = standing.size();
    while (!standing.isEmpty()) {
      cluster.edit(takeBack());
    }
    return count;
  }

  private String takeBack() {
    Bad oldest = standing.iterator().next();
    standing.remove(oldest);
    return oldest.revert();
  }

  int badOnes() {
    return badOnes;
  }

  int below(int limit) {
    return random.nextInt(limit);
  }
}
