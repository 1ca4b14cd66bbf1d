package dev.elected.engine.etcd;

import dev.elected.engine.Checksum;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.LoginStore;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.Release;
import dev.elected.quorum.ledger.OldMember;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Role;
import io.etcd.jetcd.api.ClusterGrpc;
import io.etcd.jetcd.api.HashKVRequest;
import io.etcd.jetcd.api.HashKVResponse;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.MemberAddRequest;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.MemberListResponse;
import io.etcd.jetcd.api.MemberRemoveRequest;
import io.etcd.jetcd.api.MemberUpdateRequest;
import io.etcd.jetcd.api.MoveLeaderRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.grpc.MethodDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One etcd member. Its changes name etcd's own member IDs, which are never used twice. */
final class EtcdMember implements MemberClient {
  private static final int RAFT_APPLIED_INDEX = 7;
  private static final int IS_LEARNER = 10;
  private static final Duration HASH_DEADLINE = Duration.ofMinutes(1);
  private static final Pattern PEER_URL =
      Pattern.compile("https?://([^:,]+):(" + Etcd.PEER + "|" + Etcd.INTERIM + ")");

  /** jetcd lacks this call, whose request has the same one field as a removal's. */
  private static final MethodDescriptor<MemberRemoveRequest, ?> PROMOTE =
      ClusterGrpc.getMemberRemoveMethod().toBuilder()
          .setFullMethodName("etcdserverpb.Cluster/MemberPromote")
          .build();

  private final ClusterAddresses addresses;
  private final PeerRoute route;
  private final EtcdMetrics metrics;
  private final EtcdLogin channel;
  private final EtcdStatus statuses;
  private final EtcdMaintenance maintenance;
  private final EtcdRoot root;
  private final MemberAccess access;
  private @Nullable Listing listing;

  /** The member list as it was read at that time, when that much of the log had been applied. */
  private record Listing(Membership held, long applied, long readAt) {
    /** The list changes only through the log. Under writes, it is read once a second. */
    boolean standsAt(long nowApplied) {
      return applied == nowApplied || System.nanoTime() - readAt < Duration.ofSeconds(1).toNanos();
    }
  }

  EtcdMember(
      ClusterAddresses addresses,
      EtcdChannel channel,
      InetSocketAddress metrics,
      MemberAccess access) {
    this.metrics = new EtcdMetrics(metrics);
    this.addresses = addresses;
    this.route = access.route();
    this.channel = new EtcdLogin(channel, access.root().passwords(), access.token());
    this.statuses = new EtcdStatus(this.channel);
    this.maintenance = new EtcdMaintenance(this.channel, access.settings());
    this.root = new EtcdRoot(this.channel, access);
    this.access = access;
  }

  @Override
  public MemberStatus observe() throws IOException {
    listing = null;
    return quickStatus();
  }

  @Override
  public MemberStatus quickStatus() throws IOException {
    try {
      return readStatus();
    } catch (EtcdLogin.LockedOut e) {
      return MemberStatus.NOT_SERVING.withNeeds(Set.of(MaintenanceNeed.RIGHT_PASSWORD));
    }
  }

  @Override
  public Head head() throws IOException {
    StatusResponse status = statuses.read();
    return new Head(
        EtcdChannel.newerField(status, RAFT_APPLIED_INDEX), status.getHeader().getRevision());
  }

  private MemberStatus readStatus() throws IOException {
    StatusResponse status = statuses.readWithOwnTerm().orElse(null);
    if (status == null || status.getLeader() == 0) {
      return MemberStatus.NOT_SERVING;
    }
    long self = status.getHeader().getMemberId();
    boolean learner = EtcdChannel.newerField(status, IS_LEARNER) != 0;
    long applied = EtcdChannel.newerField(status, RAFT_APPLIED_INDEX);
    Role voting = status.getLeader() == self ? Role.LEADER : Role.FOLLOWER;
    Set<MaintenanceNeed> needs = maintenance.needs(status, voting);
    if (voting == Role.LEADER) {
      needs.addAll(root.needs());
    } else {
      root.whileFollowing();
    }
    return new MemberStatus(
        Long.toHexString(self),
        learner ? Role.LEARNER : voting,
        Optional.of(Long.toHexString(status.getLeader())),
        OptionalLong.of(status.getRaftTerm()),
        learner
            ? Optional.empty()
            : Optional.of(membershipAt(applied)), // a learner refuses the call
        OptionalLong.of(applied),
        status.getVersion(),
        needs);
  }

  private Membership membershipAt(long applied) throws IOException {
    if (listing == null || !listing.standsAt(applied)) {
      listing = new Listing(membership(), applied, System.nanoTime());
    }
    return listing.held();
  }

  private Membership membership() throws IOException {
    MemberListResponse list =
        channel.call(
            ClusterGrpc.getMemberListMethod(),
            MemberListRequest.getDefaultInstance(),
            OBSERVE_DEADLINE);
    Map<MemberId, Membership.Peer> peers = new HashMap<>();
    Set<String> strangers = new HashSet<>();
    for (var member : list.getMembersList()) {
      // A member has no name until it has started, so its address says who it is.
      String urls = String.join(",", member.getPeerURLsList());
      Matcher url = PEER_URL.matcher(urls);
      Optional<MemberId> id = url.matches() ? addresses.memberAt(url.group(1)) : Optional.empty();
      var peer =
          new Membership.Peer(
              Long.toHexString(member.getID()),
              !member.getIsLearner(),
              id.filter(known -> !urls.equals(peerUrl(known))).isPresent());
      id.or(() -> OldMember.at(urls, access.oldMembers()))
          .ifPresentOrElse(known -> peers.put(known, peer), () -> strangers.add(urls));
    }
    return new Membership(peers, strangers, OptionalLong.empty(), false);
  }

  @Override
  public void add(MemberId member, Membership planned) throws IOException {
    change(
        ClusterGrpc.getMemberAddMethod(),
        MemberAddRequest.newBuilder().addPeerURLs(peerUrl(member)).setIsLearner(true).build());
  }

  @Override
  public void promote(MemberId member, Membership planned) throws IOException {
    change(PROMOTE, MemberRemoveRequest.newBuilder().setID(etcdId(member, planned)).build());
  }

  @Override
  public void remove(MemberId member, Membership planned) throws IOException {
    change(
        ClusterGrpc.getMemberRemoveMethod(),
        MemberRemoveRequest.newBuilder().setID(etcdId(member, planned)).build());
  }

  @Override
  public void handOver(MemberId successor, Membership planned) throws IOException {
    change(
        MaintenanceGrpc.getMoveLeaderMethod(),
        MoveLeaderRequest.newBuilder().setTargetID(etcdId(successor, planned)).build());
  }

  @Override
  public void readdress(MemberId member, Membership planned) throws IOException {
    change(
        ClusterGrpc.getMemberUpdateMethod(),
        MemberUpdateRequest.newBuilder()
            .setID(etcdId(member, planned))
            .addPeerURLs(peerUrl(member))
            .build());
  }

  @Override
  public void maintain(MaintenanceNeed need) throws IOException {
    switch (need) {
      case DEFRAGMENTING -> maintenance.defragment();
      case SPACE_ALARM -> maintenance.clearAlarm(EtcdMaintenance.Alarm.NOSPACE);
      case CORRUPTION_ALARM -> maintenance.clearAlarm(EtcdMaintenance.Alarm.CORRUPT);
      case AUTHENTICATION -> root.enableAuthentication();
      case ROOT_PASSWORD -> root.setPassword();
      case MORE_SPACE, ROOM_TO_DEFRAGMENT, LOGIN_CHECK, RIGHT_PASSWORD ->
          throw new IllegalArgumentException(need + " takes a person");
    }
  }

  @Override
  public LoginStore logins() {
    return new EtcdLogins(new EtcdAuthApi(channel), access);
  }

  private String peerUrl(MemberId member) {
    return Etcd.peerUrl(addresses.host(member), route);
  }

  /**
   * The strict check runs on the member that is called, against its own record of its peers. That
   * record marks a peer inactive at any failed dial, even beside a working connection, and active
   * again only at a new one (rafthttp's peerStatus). So one member can refuse for good.
   */
  private <Q> void change(MethodDescriptor<Q, ?> method, Q request) throws IOException {
    try {
      channel.call(method, request, CHANGE_DEADLINE);
    } catch (IOException e) {
      String cause = String.valueOf(e.getMessage());
      throw cause.contains("unhealthy cluster") ? new Declined(cause) : e;
    }
  }

  @Override
  public Optional<String> copyInFlight(int followers) throws IOException {
    return metrics.copyInFlight();
  }

  @Override
  public long bytesReceived() throws IOException {
    return metrics.bytesReceived();
  }

  @Override
  public long dataBytes() throws IOException {
    return statuses.read().getDbSize();
  }

  @Override
  public long bytesCopied() throws IOException {
    return metrics.bytesCopied();
  }

  @Override
  public Optional<Release> dataRelease() throws IOException {
    return metrics.dataRelease();
  }

  /**
   * For a revision at which it compacted, a member gives the hash that it took then, of the longer
   * history.
   */
  @Override
  public Checksum checksum(Optional<Checksum> like) throws IOException {
    long revision =
        like.filter(other -> other.revision() != other.compacted())
            .map(Checksum::revision)
            .orElse(0L);
    HashKVResponse reply =
        channel.call(
            MaintenanceGrpc.getHashKVMethod(),
            HashKVRequest.newBuilder().setRevision(revision).build(),
            HASH_DEADLINE);
    return new Checksum(
        revision == 0 ? reply.getHeader().getRevision() : revision,
        reply.getCompactRevision(),
        reply.getHash());
  }

  private static long etcdId(MemberId member, Membership planned) {
    return Long.parseUnsignedLong(planned.engineId(member).orElseThrow(), 16);
  }

  @Override
  public void close() {
    channel.channel().close();
  }
}
