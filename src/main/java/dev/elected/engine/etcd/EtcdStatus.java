package dev.elected.engine.etcd;

import static dev.elected.engine.MemberClient.OBSERVE_DEADLINE;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import java.io.IOException;
import java.util.Optional;

/**
 * Reads one member's status. The term in it is that of the last entry which the member applied, so
 * a new leader shows its predecessor's for a moment.
 */
final class EtcdStatus {
  private final EtcdLogin login;

  /** The last term that the member is known to have won. */
  private long ownTerm = -1;

  EtcdStatus(EtcdLogin login) {
    this.login = login;
  }

  StatusResponse read() throws IOException {
    return login.call(
        MaintenanceGrpc.getStatusMethod(), StatusRequest.getDefaultInstance(), OBSERVE_DEADLINE);
  }

  /** Absent if the member leads, and cannot show in which term. */
  Optional<StatusResponse> readWithOwnTerm() throws IOException {
    StatusResponse status = read();
    long self = status.getHeader().getMemberId();
    while (status.getLeader() == self && status.getRaftTerm() != ownTerm) {
      long claimed = status.getRaftTerm();
      if (!catchesUp()) {
        return Optional.empty();
      }
      status = read();
      ownTerm = status.getRaftTerm() == claimed ? claimed : ownTerm;
    }
    return Optional.of(status);
  }

  /** A linearizable read waits for an entry of the current term, and only then asks for a user. */
  private boolean catchesUp() {
    var anyKey = RangeRequest.newBuilder().setKey(ByteString.copyFromUtf8("/")).setCountOnly(true);
    try {
      login.channel().call(KVGrpc.getRangeMethod(), anyKey.build(), OBSERVE_DEADLINE, "");
      return true;
    } catch (IOException e) {
      return EtcdGateway.asksForUser(String.valueOf(e.getMessage()));
    }
  }
}
