package dev.elected.engine.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.connect.Proto;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.Role;
import io.etcd.jetcd.api.StatusResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/**
 * Against a server whose defragmentation outlasts the call, as a real one with a full disk does.
 */
class DefragmentationTest {
  private static final long GIB = 1 << 30;

  @Test
  void leavesAMemberAloneAfterADefragmentationThatFreedNothing() throws IOException {
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var channel =
            new EtcdChannel(
                new InetSocketAddress(silent.getInetAddress(), silent.getLocalPort()),
                Optional.empty(),
                "")) {
      var upkeep =
          new EtcdMaintenance(
              new EtcdLogin(channel, List.of(), new AtomicReference<>("")), Map.of());
      StatusResponse sparse = status(GIB, GIB / 4);
      Awaitility.await()
          .until(() -> upkeep.needs(sparse, Role.FOLLOWER).contains(MaintenanceNeed.DEFRAGMENTING));

      upkeep.defragment();

      assertThat(upkeep.needs(sparse, Role.FOLLOWER))
          .containsExactly(MaintenanceNeed.ROOM_TO_DEFRAGMENT);
      assertThat(upkeep.needs(status(GIB, GIB / 8), Role.FOLLOWER))
          .as("after a compaction")
          .containsExactly(MaintenanceNeed.DEFRAGMENTING);
      assertThat(
              upkeep.needs(
                  status(GIB, GIB / 8).toBuilder().setVersion("3.5.22").build(), Role.FOLLOWER))
          .as("in a release where that can corrupt the file")
          .isEmpty();
    }
  }

  private static StatusResponse status(long size, long inUse) {
    return StatusResponse.newBuilder()
        .setVersion("3.5.23")
        .setDbSize(size)
        .setUnknownFields(Proto.EMPTY.with(9, inUse).fields())
        .build();
  }
}
