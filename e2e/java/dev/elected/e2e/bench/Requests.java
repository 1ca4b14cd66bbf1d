package dev.elected.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.connect.Proto;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import dev.elected.engine.kudu.KuduRpc;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;

/** A small write and a read, for any number of threads, on one member of any engine. */
record Requests(Call writing, Call reading, AutoCloseable connection) implements AutoCloseable {
  private static final byte[] VALUE = new byte[256];
  private static final String KUDU_MASTER = "kudu.master.MasterService";

  interface Call {
    Object make() throws Exception;
  }

  /** For each member that takes them. */
  static List<Requests> to(Engine engine, List<Pod> pods) {
    List<String> addresses = pods.stream().map(Pods::address).toList();
    if (engine.equals(Engine.KUDU)) {
      return List.of(
          Wait.forValue(
              "a leading master",
              () ->
                  addresses.stream()
                      .map(Requests::kudu)
                      .filter(Requests::takesWrites)
                      .findFirst()));
    }
    return addresses.stream()
        .map(engine.equals(Engine.ETCD) ? Requests::etcd : Requests::zooKeeper)
        .toList();
  }

  private static Requests zooKeeper(String address) {
    CuratorFramework client =
        CuratorFrameworkFactory.builder()
            .connectString(address + ":2181")
            .ensembleTracker(false)
            .retryPolicy(new RetryOneTime(100))
            .build();
    client.start();
    return new Requests(
        () -> client.setData().forPath("/", VALUE), () -> client.getData().forPath("/"), client);
  }

  private static Requests etcd(String address) {
    Client client = Client.builder().endpoints("http://" + address + ":2379").build();
    ByteSequence key = ByteSequence.from("key", UTF_8);
    return new Requests(
        () -> client.getKVClient().put(key, ByteSequence.from(VALUE)).get(),
        () -> client.getKVClient().get(key).get(),
        client);
  }

  /** With no tablet servers, a write puts an unknown one into maintenance mode. */
  private static Requests kudu(String address) {
    List<KuduRpc> opened = new CopyOnWriteArrayList<>();
    ThreadLocal<KuduRpc> own =
        ThreadLocal.withInitial(
            () -> {
              var rpc = new KuduRpc(new InetSocketAddress(address, 7051), "kudu");
              opened.add(rpc);
              return rpc;
            });
    return new Requests(
        () -> {
          Proto change = Proto.EMPTY.with(1, UUID.randomUUID().toString()).with(2, 1);
          return askKudu(own.get(), "ChangeTServerState", Proto.EMPTY.with(1, change).with(2, 1));
        },
        () -> askKudu(own.get(), "ListTables", Proto.EMPTY),
        () -> opened.forEach(KuduRpc::close));
  }

  private static Proto askKudu(KuduRpc master, String method, Proto request) throws IOException {
    Proto reply = master.call(KUDU_MASTER, method, request, Settings.PATIENCE);
    if (reply.has(1)) {
      throw new IOException(reply.message(1).message(2).text(2));
    }
    return reply;
  }

  private boolean takesWrites() {
    try {
      write();
      return true;
    } catch (IllegalStateException follows) {
      close();
      return false;
    }
  }

  void write() {
    make(writing);
  }

  void read() {
    make(reading);
  }

  @Override
  public void close() {
    make(
        () -> {
          connection.close();
          return this;
        });
  }

  private static void make(Call call) {
    try {
      call.make();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
