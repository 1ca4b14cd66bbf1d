package dev.elected.engine.etcd.data;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.elected.engine.data.MemberEndpoint;
import dev.elected.engine.etcd.EtcdChannel;
import dev.elected.engine.etcd.EtcdLogin;
import dev.elected.support.LocalFiles;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.SnapshotRequest;
import io.grpc.Channel;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Streams one member's snapshot into a file. */
final class SnapshotCall {
  private static final Duration DEADLINE = Duration.ofSeconds(20);

  private SnapshotCall() {}

  /**
   * The member's database cannot reuse pages meanwhile, which is why no slow store is waited for.
   */
  static void save(MemberEndpoint member, Path file) throws IOException {
    try (var connection = new EtcdChannel(member.address(), member.tls(), member.host());
        OutputStream out = LocalFiles.create(file)) {
      List<String> passwords = member.password().isEmpty() ? List.of() : List.of(member.password());
      var login = new EtcdLogin(connection, passwords, new AtomicReference<>(""));
      // A linearizable read returns once this member has applied every acknowledged write. The
      // password is sent only if the member asks for it.
      var read = RangeRequest.newBuilder().setKey(ByteString.copyFromUtf8("/")).setCountOnly(true);
      login.call(KVGrpc.getRangeMethod(), read.build(), DEADLINE);
      Channel channel = connection.as(requireNonNull(login.token().get()));
      var parts =
          MaintenanceGrpc.newBlockingStub(channel).snapshot(SnapshotRequest.getDefaultInstance());
      while (parts.hasNext()) {
        parts.next().getBlob().writeTo(out);
      }
    } catch (StatusRuntimeException e) {
      throw new IOException(member.host() + " gave no snapshot: " + e.getMessage(), e);
    }
  }
}
