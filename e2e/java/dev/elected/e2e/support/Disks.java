package dev.elected.e2e.support;

import static dev.elected.e2e.support.Kube.API;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** What happens to a member's disk. */
public final class Disks {
  private Disks() {}

  /** Where the sandbox has mounted the claim's volume. */
  public static Path of(PersistentVolumeClaim claim) {
    return Settings.VOLUMES.resolve(claim.getSpec().getVolumeName());
  }

  /** Takes up all the space that is left. */
  public static void fill(Resource<PersistentVolumeClaim> claim) {
    Path volume = of(claim.require());
    String filler = volume.resolve("filler").toString();
    Command.run(
            "fallocate", "-l", Long.toString(volume.toFile().getUsableSpace() - (1 << 20)), filler)
        .succeeded();
    assertThat(Command.run("dd", "if=/dev/zero", "of=" + filler + "-rest", "bs=4k").failed())
        .contains("No space");
  }

  /** Deletes the member's claim, and the pod that holds it, and returns once the claim is gone. */
  public static void deleteClaim(Cluster cluster, int id) {
    PersistentVolumeClaim claim = cluster.claim(id).require();
    cluster.claim(id).delete();
    cluster.podResource(id).delete();
    Wait.until(
        claim.getMetadata().getName() + " to go",
        () -> {
          PersistentVolumeClaim now = cluster.claim(id).get();
          return now == null || !Kube.uid(now).equals(Kube.uid(claim));
        });
  }

  /** Empties the members' volumes behind Kubernetes's back, and crashes their servers. */
  public static void blank(Cluster cluster, int... ids) {
    // Frozen first, so that no server writes to its disk again or tells the others anything.
    List<Pod> frozen =
        IntStream.of(ids).mapToObj(id -> cluster.signalOnceRunning(id, "STOP")).toList();
    for (int id : ids) {
      Path volume = of(cluster.claim(id).require());
      Command.run("find", volume.toString(), "-mindepth", "1", "-delete").succeeded();
    }
    // The kubelet may have ended a frozen server already, if its pod was on its way out.
    frozen.forEach(
        pod ->
            Wait.until(
                Pods.name(pod) + " to crash",
                () -> Sandbox.signal(pod, "KILL").exitCode() == 0 || hasEnded(pod)));
  }

  private static boolean hasEnded(Pod pod) {
    Pod now = API.resource(pod).get();
    return now == null || !Pods.life(now).equals(Pods.life(pod));
  }

  /** Changes a text in the etcd member's database behind its back, and crashes its server. */
  public static void corrupt(Cluster cluster, int id, String text, String asLong)
      throws IOException {
    Path database = of(cluster.claim(id).require()).resolve("etcd/member/snap/db");
    Wait.until(
        "the text to reach the database",
        () -> Files.readString(database, ISO_8859_1).contains(text));
    Pod frozen = cluster.signalOnceRunning(id, "STOP");
    Files.writeString(
        database, Files.readString(database, ISO_8859_1).replace(text, asLong), ISO_8859_1);
    Pods.crash(frozen);
  }
}
