package dev.elected.engine.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.connect.ClientTls;
import dev.elected.connect.MetricsText;
import dev.elected.connect.WebPage;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Login;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.MaintenanceNeed;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.MemberStatus;
import dev.elected.quorum.Membership;
import dev.elected.quorum.PeerRoute;
import dev.elected.quorum.Role;
import dev.elected.support.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;

/** One ZooKeeper server. Each change is authenticated, and conditional on the config version. */
final class ZooKeeperMember implements MemberClient {
  private static final Pattern SERVER = Pattern.compile("(?m)^server\\.(\\d+)=([^:\\n]*):(.*)$");

  private static final Duration BETWEEN_ROOT_CHECKS = Duration.ofMinutes(5);
  private static final int LONGEST_ANSWER = 1 << 18;
  private static final Set<KeeperException.Code> REFUSALS =
      Set.of(
          KeeperException.Code.SESSIONCLOSEDREQUIRESASLAUTH,
          KeeperException.Code.AUTHFAILED,
          KeeperException.Code.NOAUTH);

  private final ClusterAddresses addresses;
  private final InetSocketAddress server;
  private final MemberAccess access;
  private final Optional<SSLContext> tls;
  private Map<String, MemberStatus> lastByModeAndEpoch = Map.of();
  private long checkRootAt = System.nanoTime();

  ZooKeeperMember(ClusterAddresses addresses, InetSocketAddress server, MemberAccess access) {
    this.addresses = addresses;
    this.server = server;
    this.access = access;
    this.tls = ClientTls.of(access.certificates()).map(ClientTls::context);
  }

  @Override
  public MemberStatus observe() throws IOException {
    lastByModeAndEpoch = Map.of();
    return quickStatus();
  }

  /** Each word takes a connection, and with TLS a handshake, which costs the server dearly. */
  @Override
  public MemberStatus quickStatus() throws IOException {
    String state = ask("srvr");
    String modeAndEpoch =
        field(state, "Mode: ") + field(state, "Zxid: 0x").replaceFirst(".{1,8}$", "");
    MemberStatus known = lastByModeAndEpoch.get(modeAndEpoch);
    MemberStatus status = known != null ? known : status(state);
    lastByModeAndEpoch =
        status.role() == Role.LEADER || status.role() == Role.FOLLOWER
            ? Map.of(modeAndEpoch, status)
            : Map.of();
    return status;
  }

  private MemberStatus status(String state) throws IOException {
    String mode = field(state, "Mode: ");
    if (!mode.equals("leader") && !mode.equals("follower")) {
      return MemberStatus.NOT_SERVING;
    }
    String conf = ask("conf");
    String version = field(conf, "version=");
    if (version.isEmpty()) {
      return MemberStatus.NOT_SERVING;
    }
    String self = field(conf, "serverId=");
    Membership held = membership(conf, Long.parseUnsignedLong(version, 16));
    boolean leads = mode.equals("leader");
    // A joiner and a removed server both call themselves followers.
    Role following =
        MemberId.parse(self).filter(held::isVoter).isPresent() ? Role.FOLLOWER : Role.LEARNER;
    // A follower reports the epoch of its last write, so only the leader knows the current one.
    long epoch = Long.parseUnsignedLong(field(state, "Zxid: 0x"), 16) >>> 32;
    return new MemberStatus(
        self,
        leads ? Role.LEADER : following,
        Optional.empty(),
        leads ? OptionalLong.of(epoch) : OptionalLong.empty(),
        Optional.of(held),
        OptionalLong.empty(), // a server says "follower" only once it has caught up
        field(state, "Zookeeper version: "),
        leads ? rootNeeds() : Set.of());
  }

  /**
   * It takes a session, so it is seldom done. A new password makes a new client, which looks at
   * once.
   */
  private Set<MaintenanceNeed> rootNeeds() {
    if (System.nanoTime() - checkRootAt >= 0
        && access.root().exists()
        && access.loginTls().isPresent()) {
      try (ZooKeeperLogins logins = logins()) {
        if (!logins.has(Login.root(access.root().wanted()))) {
          return Set.of(MaintenanceNeed.ROOT_PASSWORD);
        }
        checkRootAt = System.nanoTime() + BETWEEN_ROOT_CHECKS.toNanos();
      } catch (IOException e) {
        return Set.of(MaintenanceNeed.LOGIN_CHECK);
      }
    }
    return Set.of();
  }

  @Override
  public void maintain(MaintenanceNeed need) throws IOException {
    try (ZooKeeperLogins logins = logins()) {
      logins.put(Login.root(access.root().wanted()));
    }
  }

  @Override
  public ZooKeeperLogins logins() {
    return new ZooKeeperLogins(
        () -> {
          access.requireTls();
          return superSession();
        },
        access.root().usersKey());
  }

  private Membership membership(String conf, long version) {
    Map<MemberId, Membership.Peer> peers = new HashMap<>();
    Set<String> strangers = new HashSet<>();
    for (Matcher line = SERVER.matcher(conf); line.find(); ) {
      Optional<MemberId> id = addresses.memberAt(line.group(2));
      if (id.isPresent() && id.equals(MemberId.parse(line.group(1)))) {
        peers.put(
            id.get(),
            new Membership.Peer(
                line.group(1),
                line.group(3).contains(":participant"),
                line.group(3).contains(";") != (access.route() == PeerRoute.PLAIN)));
      } else {
        strangers.add(line.group());
      }
    }
    return new Membership(peers, strangers, OptionalLong.of(version), false);
  }

  /** One of the server's text commands, the four-letter words. */
  private String ask(String word) throws IOException {
    try (Socket socket =
        PinnedSession.connect(server, tls, addresses.service(), OBSERVE_DEADLINE)) {
      socket.getOutputStream().write(word.getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(LONGEST_ANSWER), UTF_8);
    }
  }

  private static String field(String answer, String prefix) {
    return answer
        .lines()
        .filter(line -> line.startsWith(prefix))
        .findFirst()
        .map(line -> line.substring(prefix.length()))
        .orElse("");
  }

  @Override
  public void promote(MemberId member, Membership planned) throws IOException {
    reconfigure(
        null, lines(Stream.concat(planned.peers().keySet().stream(), Stream.of(member))), planned);
  }

  /** All at once, since none of their connections changes. */
  @Override
  public void readdress(MemberId member, Membership planned) throws IOException {
    reconfigure(null, lines(planned.peers().keySet().stream()), planned);
  }

  /** The whole list, since a single line that is added must have a client address. */
  private String lines(Stream<MemberId> members) {
    return members
        .distinct()
        .sorted()
        .map(id -> ZooKeeper.serverLine(addresses, id, access.route()))
        .collect(Collectors.joining(","));
  }

  /** A leader that removes itself names its successor in the same commit. */
  @Override
  public void remove(MemberId member, Membership planned) throws IOException {
    reconfigure(member.toString(), null, planned);
  }

  /**
   * A server counts as a learner from its first contact, and is dropped if its sync outlasts
   * initLimit.
   */
  @Override
  public Optional<String> copyInFlight(int followers) throws IOException {
    String metrics = ask("mntr");
    long connected =
        MetricsText.sum(metrics, "zk_learners") - MetricsText.sum(metrics, "zk_synced_observers");
    return connected > followers
        ? Optional.of(
            "after "
                + (MetricsText.sum(metrics, "zk_snap_count")
                    + MetricsText.sum(metrics, "zk_diff_count")))
        : Optional.empty();
  }

  @Override
  public long dataBytes() throws IOException {
    return MetricsText.sum(ask("mntr"), "zk_approximate_data_size");
  }

  /** It counts nothing of a snapshot, but reads it straight into its heap, where it lasts. */
  @Override
  public long bytesCopied() throws IOException {
    String page =
        WebPage.get(
            new InetSocketAddress(server.getHostString(), ZooKeeper.METRICS),
            "/metrics",
            OBSERVE_DEADLINE);
    return MetricsText.sum(
        page.lines()
            .filter(line -> line.matches(".*pool=\"[^\"]*(Old|Tenured).*"))
            .collect(Collectors.joining("\n")),
        "jvm_memory_pool_bytes_used");
  }

  /** The four-letter words need no session, so they work where a reconfiguration would not. */
  @Override
  public Optional<String> accessRefusal() throws IOException {
    try {
      inSession(PinnedSession::readConfig);
      return Optional.empty();
    } catch (IOException e) {
      if (e.getCause() instanceof KeeperException answer && REFUSALS.contains(answer.code())) {
        return Optional.of(String.valueOf(e.getMessage()));
      }
      throw e;
    }
  }

  private void reconfigure(@Nullable String leaving, @Nullable String members, Membership planned)
      throws IOException {
    inSession(session -> session.reconfigure(leaving, members, planned.version().orElseThrow()));
  }

  private interface Request {
    void send(PinnedSession session) throws IOException;
  }

  private void inSession(Request request) throws IOException {
    PinnedSession session = superSession();
    try {
      request.send(session);
    } finally {
      // Ending the session is the ordinary write that activates a change. After a hand-off it is
      // slow.
      Threads.CALLS.execute(session::close);
    }
  }

  private PinnedSession superSession() throws IOException {
    var session =
        PinnedSession.open(
            server,
            access.loginTls().map(ClientTls::context),
            addresses.service(),
            CHANGE_DEADLINE);
    try {
      session.logIn(ZooKeeper.SUPER_USER, access.password());
      return session;
    } catch (IOException e) {
      Threads.CALLS.execute(session::close);
      throw e;
    }
  }

  @Override
  public void close() {}
}
