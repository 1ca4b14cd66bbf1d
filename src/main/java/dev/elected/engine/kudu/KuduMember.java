package dev.elected.engine.kudu;

import dev.elected.connect.Proto;
import dev.elected.connect.WebPage;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Role;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One Kudu master. Its changes name UUIDs, which are never used twice. Field numbers are those of
 * {@code kudu/master/master.proto}, {@code kudu/consensus/consensus.proto} and {@code
 * kudu/server/server_base.proto}.
 */
final class KuduMember implements MemberClient {
  private static final String MASTER = "kudu.master.MasterService";
  private static final String CONSENSUS = "kudu.consensus.ConsensusService";
  private static final String GENERIC = "kudu.server.GenericService";
  private static final String CATALOG = "0".repeat(32);
  private static final String FAILED_ELECTIONS = "failed_elections_since_stable_leader";
  private static final int REMOVE_PEER = 2;
  private static final int GRACEFUL = 2;
  private static final int FLAG_SET = 1;
  private static final int PEER_ERROR = 1;
  private static final int CATALOG_NOT_OPEN = 4;

  /** A master waits 1.5 s for each of up to six peers in turn. */
  private static final Duration LIST_DEADLINE = Duration.ofSeconds(12);

  /** A joiner that is turned down starts over, and asks again within this time. */
  private static final Duration JOINER_PATIENCE = Duration.ofSeconds(5);

  private static final Duration BETWEEN_LISTS = Duration.ofMillis(250);

  private final ClusterAddresses addresses;
  private final InetSocketAddress rpc;
  private final InetSocketAddress web;

  // Apart, so that a change never queues behind a question that is timing out.
  private final KuduRpc questions;
  private final KuduRpc changes;

  KuduMember(ClusterAddresses addresses, String address) {
    this.addresses = addresses;
    rpc = new InetSocketAddress(address, Kudu.RPC);
    web = new InetSocketAddress(address, Kudu.WEB);
    questions = new KuduRpc(rpc, Kudu.USER);
    changes = new KuduRpc(rpc, Kudu.USER);
  }

  @Override
  public MemberStatus observe() throws IOException {
    Proto registration = registration(questions);
    if (registration.has(CATALOG_NOT_OPEN)) {
      return MemberStatus.NOT_SERVING;
    }
    String uuid = registration.message(1).text(1);
    Proto catalog = ask("GetConsensusState", Proto.EMPTY.with(1, uuid).with(2, CATALOG)).message(1);
    ConsensusState state = ConsensusState.read(catalog.message(2), addresses);
    Role role = state.roleOf(uuid);
    if (role == Role.UNKNOWN || (role == Role.FOLLOWER && hasLostItsLeader())) {
      return MemberStatus.NOT_SERVING;
    }
    Proto lastOperation = ask("GetLastOpId", Proto.EMPTY.with(1, CATALOG).with(2, uuid)).message(1);
    return new MemberStatus(
        uuid,
        role,
        Optional.of(state.leader()),
        OptionalLong.of(state.term()),
        Optional.of(state.membership()),
        OptionalLong.of(lastOperation.number(2)),
        registration.message(2).text(3).replaceFirst("(?s)^kudu (\\S+).*", "$1"),
        Set.of());
  }

  /**
   * A follower names its last leader until the term ends, even if it is cut off or removed. Only
   * its failed attempts to be elected show that.
   */
  private boolean hasLostItsLeader() throws IOException {
    String page =
        WebPage.get(
            web, "/metrics?compact=1&level=debug&metrics=" + FAILED_ELECTIONS, OBSERVE_DEADLINE);
    Matcher gauge =
        Pattern.compile("\"" + FAILED_ELECTIONS + "\",\"value\":(\\d{1,18})").matcher(page);
    if (!gauge.find()) {
      throw new IOException("the server has no gauge " + FAILED_ELECTIONS);
    }
    return Long.parseLong(gauge.group(1)) > 0;
  }

  private Proto ask(String method, Proto request) throws IOException {
    Proto reply = questions.call(CONSENSUS, method, request, OBSERVE_DEADLINE);
    requireNoError(reply.message(2));
    return reply;
  }

  /** RemoveMaster makes the same change, but takes no configuration index. */
  @Override
  public void remove(MemberId member, Membership planned) throws IOException {
    Proto request =
        Proto.EMPTY
            .with(1, CATALOG)
            .with(2, REMOVE_PEER)
            .with(3, Proto.EMPTY.with(1, planned.engineId(member).orElseThrow()))
            .with(4, uuid())
            .with(5, planned.version().orElseThrow());
    requireNoError(changes.call(CONSENSUS, "ChangeConfig", request, CHANGE_DEADLINE).message(1));
  }

  /** The leader answers at once, and steps down when the successor has its whole log. */
  @Override
  public void handOver(MemberId successor, Membership planned) throws IOException {
    Proto request =
        Proto.EMPTY
            .with(1, CATALOG)
            .with(2, uuid())
            .with(3, GRACEFUL)
            .with(4, planned.engineId(successor).orElseThrow());
    Proto error = changes.call(CONSENSUS, "LeaderStepDown", request, CHANGE_DEADLINE).message(1);
    if (!causeOf(error).contains("already in progress")) {
      requireNoError(error);
    }
  }

  /**
   * While the flag is on, each call retires the connection that it would have used, and ListMasters
   * calls every peer. A flag that is left on costs only speed, until the next time.
   *
   * <p>A joiner is no peer yet. The leader calls it only when it asks to be added, and then over
   * any connection that is left from the last master with its ID. So the flag stays on for that.
   */
  @Override
  public synchronized boolean reconnect(int members) throws IOException {
    try (var server = new KuduRpc(rpc, Kudu.USER)) {
      // Until the catalog is open, each ListMasters spins on a lock, and so slows the start.
      if (registration(server).has(CATALOG_NOT_OPEN)) {
        return false;
      }
      try {
        reopenForEachCall(server, true);
        long deadline = System.nanoTime() + JOINER_PATIENCE.toNanos();
        List<Proto> listed = listMasters(server);
        while (listed.size() < members && System.nanoTime() - deadline < 0) {
          LockSupport.parkNanos(BETWEEN_LISTS.toNanos());
          listed = listMasters(server);
        }
        return listed.stream().filter(master -> !master.has(PEER_ERROR)).count() >= members;
      } finally {
        reopenForEachCall(server, false);
      }
    }
  }

  private static Proto registration(KuduRpc server) throws IOException {
    return server.call(MASTER, "GetMasterRegistration", Proto.EMPTY, OBSERVE_DEADLINE);
  }

  private static List<Proto> listMasters(KuduRpc server) throws IOException {
    return server.call(MASTER, "ListMasters", Proto.EMPTY, LIST_DEADLINE).messages(1);
  }

  private static void reopenForEachCall(KuduRpc server, boolean on) throws IOException {
    Proto request =
        Proto.EMPTY.with(1, "rpc_reopen_outbound_connections").with(2, String.valueOf(on));
    Proto reply = server.call(GENERIC, "SetFlag", request, CHANGE_DEADLINE);
    if (reply.number(1) != FLAG_SET) {
      throw new IOException(reply.text(2));
    }
  }

  private String uuid() throws IOException {
    return changes
        .call(CONSENSUS, "GetNodeInstance", Proto.EMPTY, CHANGE_DEADLINE)
        .message(1)
        .text(1);
  }

  private static void requireNoError(Proto error) throws IOException {
    if (!error.equals(Proto.EMPTY)) {
      throw new IOException(causeOf(error));
    }
  }

  private static String causeOf(Proto error) throws IOException {
    return error.message(2).text(2);
  }

  @Override
  public void close() {
    questions.close();
    changes.close();
  }
}
