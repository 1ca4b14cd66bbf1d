package dev.elected.engine.zookeeper;

import static dev.elected.engine.zookeeper.FourLetterWords.field;
import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Refusal;
import dev.elected.connect.ClientTls;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Login;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.MigrationSource;
import dev.elected.engine.Release;
import dev.elected.engine.ServerConfig;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.apache.zookeeper.proto.ReconfigRequest;
import org.apache.zookeeper.proto.SetDataRequest;

/**
 * Judges an ensemble that is to be taken over. It needs no login there: a leader takes the word of
 * any server that follows it for who a client is, so changes go through a new member.
 */
final class ZooKeeperSource implements MigrationSource {
  private static final String PLUGIN = " kubectl elected migrate prints what to set.";

  /** No configuration or znode has it, so a request that names it changes nothing. */
  private static final int NO_VERSION = -2;

  @Override
  public Report inspect(Listener server, MemberAccess access, ServerConfig wanted)
      throws IOException {
    FourLetterWords words = words(server, access);
    String state = words.ask("srvr");
    require(
        !field(state, "Mode: ").equals("standalone"),
        "runs standalone, and so can take no other member. Restart it with standaloneEnabled=false, reconfigEnabled=true and a server line for itself."
            + PLUGIN);
    if (!FourLetterWords.isInQuorum(state)) {
      throw new IOException("it is no voter in a quorum");
    }
    Release release =
        Release.parse(field(state, "Zookeeper version: "))
            .orElseThrow(() -> new IOException("it names no release"));
    require(
        !release.isBefore(3, 8, 0) && release.isBefore(3, 10, 0),
        "runs ZooKeeper " + release + ". Bring the old cluster to 3.8 or 3.9 first.");
    try (PinnedSession session = open(words, access.oldLogin())) {
      String config = session.readConfig();
      require(
          !field(config, "version=").matches("0?")
              && session.refusalOf(
                      OpCode.reconfig, new ReconfigRequest(null, null, null, NO_VERSION))
                  != Code.RECONFIGDISABLED,
          "does not have reconfigEnabled=true, without which no member can be added. Restart every old member with it."
              + PLUGIN);
      require(
          access.oldLogin().isEmpty()
              || session.refusalOf(
                      OpCode.setData,
                      new SetDataRequest(ZooDefs.CONFIG_NODE, new byte[0], NO_VERSION))
                  != Code.NOAUTH,
          "does not let the login in spec.migrateFrom.credentialsSecretRef reconfigure it. Correct that, or remove the field, which ZooKeeper can do without.");
      checkFeatures(session, wanted);
      return new Report(session.serverId(), release, entries(config), Optional.empty(), false);
    }
  }

  /** The new members would drop data, or turn clients away, that the old ones keep and serve. */
  private static void checkFeatures(PinnedSession session, ServerConfig wanted) throws IOException {
    var orphan =
        new CreateTTLRequest(
            "/zookeeper/elected.none/none",
            new byte[0],
            ZooDefs.Ids.OPEN_ACL_UNSAFE,
            CreateMode.PERSISTENT_WITH_TTL.toFlag(),
            1);
    require(
        new ZooKeeperSettings(wanted).keepsTtlNodes()
            || session.refusalOf(OpCode.createTTL, orphan) == Code.UNIMPLEMENTED,
        "has extendedTypesEnabled, and members without it would delete every node that has a TTL. Set spec.config.extendedTypesEnabled: true.");
    require(
        wanted.jvmOptions().stream().anyMatch(option -> option.contains("auth.login.config="))
            || !session.offersSasl(),
        "takes SASL logins, and the new members have no JAAS file to check them with. Name one in spec.jvmOptions."
            + PLUGIN);
  }

  private static Map<String, ListedMember> entries(String config) {
    Map<String, ListedMember> entries = new TreeMap<>();
    for (Matcher line = ServerLines.SERVER.matcher(config); line.find(); ) {
      List<Integer> ports =
          Stream.of(line.group(3).split("\\D+", -1)).limit(2).map(Integer::valueOf).toList();
      entries.put(
          line.group(1),
          new ListedMember(
              line.group(), line.group(2), ports, line.group(3).contains(":participant")));
    }
    require(
        config.lines().noneMatch(line -> line.startsWith("group.")),
        "has a hierarchical quorum, which the operator does not keep. Remove its groups and weights first.");
    return entries;
  }

  static PinnedSession open(FourLetterWords words, Optional<Login> login) throws IOException {
    PinnedSession session;
    try {
      session =
          PinnedSession.open(
              words.server(), words.tls(), words.serverName(), MemberClient.OBSERVE_DEADLINE);
    } catch (IOException e) {
      throw new IOException("it opens no session (" + requireNonNullElse(e.getCause(), e) + ")", e);
    }
    return login.isEmpty() ? session : session.as(login.get().username(), login.get().password());
  }

  private static FourLetterWords words(Listener server, MemberAccess access) {
    return new FourLetterWords(
        server.address(),
        ClientTls.of(access.certificates()).map(ClientTls::context),
        server.serverName());
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw Refusal.source(otherwise);
    }
  }

  @Override
  public MemberClient connect(ClusterAddresses addresses, Listener server, MemberAccess access) {
    return new OldServer(
        words(server, access),
        new ServerLines(addresses, access.route(), access.oldMembers()),
        access.oldLogin());
  }

  @Override
  public boolean sharesIds() {
    return true;
  }

  /** Unless it has quorumListenOnAllIPs, which it does not tell. */
  @Override
  public boolean bindsToOwnName() {
    return true;
  }

  /** The line of a member that speaks plaintext to its peers opens a plain client port. */
  @Override
  public boolean securesClientsAlone() {
    return false;
  }

  @Override
  public String administrator() {
    return ZooKeeper.SUPER_USER;
  }
}
