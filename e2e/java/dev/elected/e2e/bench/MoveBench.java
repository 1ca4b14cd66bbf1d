package dev.elected.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.ExponentialBackoffRetry;
import org.junit.jupiter.api.Test;

/** Moving three members with 1 GiB of data to another class, beside the same steps by hand. */
class MoveBench extends Bench {
  /** What the operator makes of a limit of 3Gi. */
  static final String HEAP = "2304m";

  private static final int VALUES = 4096;
  private static final int VALUE_BYTES = 256 << 10;

  @Test
  void measure(Scene scene) throws Exception {
    for (Engine engine : Engine.guarded()) {
      var byHand = new HandMove(engine, scene.namespace());
      fill(engine, byHand.pod(1));
      repeat(engine + " by hand", byHand::move);
      byHand.delete();

      String heap =
          engine.equals(Engine.ETCD)
              ? ""
              : ", resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 3Gi}}";
      Cluster cluster = scene.start(engine, "storage: {whenDeleted: Delete}" + heap);
      fill(engine, cluster.pod(1));
      repeat(
          engine + ": move three members",
          storageClass -> Figures.secondsOf(() -> move(cluster, storageClass)));
      cluster.delete();
      Figures.compare(engine + ": move three members", engine + " by hand", "by hand", 1.3);
    }
  }

  private static void move(Cluster cluster, String storageClass) {
    cluster.edit("storage: {storageClassName: %s}".formatted(storageClass));
    cluster
        .resource()
        .waitUntilCondition(now -> new Status(Kube.json(now)).is("Ready"), 20, TimeUnit.MINUTES);
  }

  /** Each starts with nothing left to write. */
  private static void repeat(String what, ToDoubleFunction<String> moveTo) {
    for (int run = 0; run < Figures.REPEATS; run++) {
      Command.run("sync").succeeded();
      Figures.add(what, moveTo.applyAsDouble(run % 2 == 0 ? "fast" : "standard"));
    }
  }

  private static void fill(Engine engine, Pod member) throws Exception {
    byte[] value = new byte[VALUE_BYTES];
    new Random(1).nextBytes(value);
    String address = Pods.host(member) + ":" + engine.port();
    if (engine.equals(Engine.ETCD)) {
      try (Client client = Client.builder().endpoints("http://" + address).build()) {
        for (int key = 0; key < VALUES; key++) {
          client
              .getKVClient()
              .put(ByteSequence.from("/" + key, UTF_8), ByteSequence.from(value))
              .get();
        }
      }
      return;
    }
    try (CuratorFramework client =
        CuratorFrameworkFactory.newClient(address, new ExponentialBackoffRetry(100, 5))) {
      client.start();
      for (int key = 0; key < VALUES; key++) {
        client.create().idempotent().forPath("/" + key, value);
      }
    }
  }
}
