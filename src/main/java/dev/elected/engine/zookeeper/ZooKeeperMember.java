package dev.elected.engine.zookeeper;

import static dev.elected.engine.zookeeper.FourLetterWords.field;

import dev.elected.connect.ClientTls;
import dev.elected.connect.MetricsText;
import dev.elected.connect.WebPage;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Login;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.Role;
import dev.elected.support.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;

/** One ZooKeeper server. Each change is authenticated, and conditional on the config version. */
final class ZooKeeperMember implements MemberClient {

  private static final Duration BETWEEN_ROOT_CHECKS = Duration.ofMinutes(5);
  private static final Set<KeeperException.Code> REFUSALS =
      Set.of(
          KeeperException.Code.SESSIONCLOSEDREQUIRESASLAUTH,
          KeeperException.Code.AUTHFAILED,
          KeeperException.Code.NOAUTH);

  private final ClusterAddresses addresses;
  private final InetSocketAddress server;
  private final MemberAccess access;
  private final FourLetterWords words;
  private final ServerLines lines;
  private Map<String, MemberStatus> lastByModeAndEpoch = Map.of();
  private long checkRootAt = System.nanoTime();

  ZooKeeperMember(ClusterAddresses addresses, InetSocketAddress server, MemberAccess access) {
    this.addresses = addresses;
    this.server = server;
    this.access = access;
    this.words =
        new FourLetterWords(
            server,
            ClientTls.of(access.certificates()).map(ClientTls::context),
            addresses.service());
    this.lines = new ServerLines(addresses, access.route(), access.oldMembers());
  }

  @Override
  public MemberStatus observe() throws IOException {
    lastByModeAndEpoch = Map.of();
    return quickStatus();
  }

  @Override
  public MemberStatus quickStatus() throws IOException {
    String state = words.ask("srvr");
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
    if (!FourLetterWords.isInQuorum(state)) {
      return MemberStatus.NOT_SERVING;
    }
    String conf = words.ask("conf");
    MemberStatus status = lines.status(state, field(conf, "serverId="), conf);
    return status.role() == Role.LEADER ? status.withNeeds(rootNeeds()) : status;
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

  /** An incremental change in which nobody joins or leaves. */
  @Override
  public void restate(Membership planned) throws IOException {
    reconfigure(null, null, planned);
  }

  /** The whole list, since a single line that is added must have a client address. */
  private String lines(Stream<MemberId> members) {
    return members.distinct().sorted().map(lines::of).collect(Collectors.joining(","));
  }

  /** A leader that removes itself names its successor in the same commit. */
  @Override
  public void remove(MemberId member, Membership planned) throws IOException {
    reconfigure(planned.engineId(member).orElse(member.toString()), null, planned);
  }

  @Override
  public Optional<String> copyInFlight(int followers) throws IOException {
    return words.copyInFlight(followers);
  }

  @Override
  public long dataBytes() throws IOException {
    return words.dataBytes();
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
    return PinnedSession.open(
            server, access.loginTls().map(ClientTls::context), addresses.service(), CHANGE_DEADLINE)
        .as(ZooKeeper.SUPER_USER, access.password());
  }

  @Override
  public void close() {}
}
