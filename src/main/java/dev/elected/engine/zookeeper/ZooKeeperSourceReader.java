package dev.elected.engine.zookeeper;

import dev.elected.engine.MemberClient;
import dev.elected.engine.settings.SettingCatalog;
import dev.elected.engine.source.OldPod;
import dev.elected.engine.source.SourceReader;
import dev.elected.engine.source.SpecDraft;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an old ZooKeeper's variables, zoo.cfg and JVM options. */
final class ZooKeeperSourceReader implements SourceReader {
  /** The operator sees to these, or they are read below. */
  private static final String HANDLED =
      "ZOO_(SERVERS|(MY|SERVER)_ID|PORT_NUMBER|(DATA|DATA_LOG|CONF|LOG)_DIR|LISTEN_ALLIPS_ENABLED|HEAP_SIZE|CFG_.*|TLS_.*|.*ADMIN_?SERVER.*|.*PROMETHEUS.*|ENABLE_(QUORUM_)?AUTH|(CLIENT|SERVER|QUORUM_.*)_(USERS?|PASSWORDS?)(_FILE)?)";

  private static final Map<String, String> OTHER_NAMES =
      Map.of(
          "ZOO_AUTOPURGE_INTERVAL", "autopurge.purgeInterval",
          "ZOO_AUTOPURGE_RETAIN_COUNT", "autopurge.snapRetainCount",
          "ZOO_RECONFIG_ENABLED", "reconfigEnabled",
          "ZOO_STANDALONE_ENABLED", "standaloneEnabled",
          "ZOO_TLS_PORT_NUMBER", "secureClientPort",
          "ZOO_TLS_CLIENT_AUTH", "ssl.clientAuth",
          "ZOO_TLS_QUORUM_ENABLE", "sslQuorum");

  private static final String JVM_OPTION = "(?<![^\\s'\"=])-(?:D[\\w.-]+=|X)[^\\s'\"]*";

  /** Of zoo.cfg, or of a script that writes it. Bitnami's scripts go by their variables. */
  private static final String LINE = "([A-Za-z4][\\w.-]*) *= *([^\\n'\"$>]+?) *(?:$|['\">])";

  private static final String JAAS = "-Djava.security.auth.login.config=";

  private final SettingCatalog catalog = SettingCatalog.of("zookeeper");

  @Override
  public boolean recognises(OldPod pod) {
    return pod.mentions("(?i)zookeeper|zoo\\.cfg|^ZOO_");
  }

  @Override
  public ServerFacts ask(InetSocketAddress server) throws IOException {
    var words = new FourLetterWords(server, Optional.empty(), "");
    String state = words.ask("srvr");
    String version = FourLetterWords.field(state, "Zookeeper version: ");
    if (!FourLetterWords.isInQuorum(state)) {
      return new ServerFacts(version, List.of());
    }
    try (PinnedSession session =
        PinnedSession.open(server, Optional.empty(), "", MemberClient.OBSERVE_DEADLINE)) {
      return new ServerFacts(
          version, numbers(ServerLines.SERVER.matcher(session.readConfig()).results()));
    }
  }

  @Override
  public List<Integer> ids(OldPod pod) {
    return numbers(
        Stream.concat(
            pod.find("server\\.(\\d+)="),
            Pattern.compile("(?:::|server\\.)(\\d+)")
                .matcher(pod.variable("ZOO_SERVERS"))
                .results()));
  }

  private static List<Integer> numbers(Stream<MatchResult> found) {
    return found
        .map(one -> one.group(1))
        .filter(id -> id.length() < 4)
        .map(Integer::valueOf)
        .toList();
  }

  @Override
  public void read(OldPod found, SpecDraft draft) {
    OldPod pod =
        found.isBitnami() && found.mounts().stream().anyMatch(path -> path.endsWith("/zoo.cfg"))
            ? found.withOnlyVariables("JVMFLAGS|ZOO_SERVERS")
            : found;
    Map<String, String> given = new TreeMap<>();
    Stream.concat(
            pod.find("(?m)^\\s*" + (pod.isBitnami() ? "" : "(?:echo +['\"]?)?") + LINE),
            Pattern.compile("(\\S+?)=(\\S+)").matcher(pod.variable("ZOO_CFG_EXTRA")).results())
        .filter(line -> isSetting(line.group(1), draft))
        .forEach(line -> given.put(line.group(1), line.group(2)));
    pod.variables().forEach((name, value) -> readVariable(name, value, given, draft));
    String flags = pod.variable("JVMFLAGS") + " " + pod.variable("SERVER_JVMFLAGS");
    Stream.concat(pod.find(JVM_OPTION), Pattern.compile(JVM_OPTION).matcher(flags).results())
        .map(MatchResult::group)
        .filter(option -> !option.contains("$"))
        .distinct()
        .forEach(option -> readJvmOption(pod, option, given, draft));
    given.forEach(
        (key, value) -> {
          if (!catalog.owns(key) && !key.startsWith("metricsProvider.")) {
            draft.setting(key, value);
          } else if (key.equalsIgnoreCase("skipACL") || key.endsWith("superDigest")) {
            draft.notCarried(
                key + ". The members enforce ACLs, and have a super user of the operator's.");
          }
        });
    readHeap(pod, draft);
    new SaslFile(pod, draft).carryOver();
    readTls(pod, given, draft);
    requireReconfiguration(pod, given, draft);
  }

  private boolean isSetting(String key, SpecDraft draft) {
    return catalog.has(key, draft.minorRelease()) || catalog.owns(key);
  }

  private void readVariable(String name, String value, Map<String, String> given, SpecDraft draft) {
    if (value.isEmpty() || !name.matches("Z(OO|K)_.*") || name.equals("ZOO_CFG_EXTRA")) {
      return;
    }
    Optional.ofNullable(OTHER_NAMES.get(name))
        .or(
            () ->
                Optional.of(name)
                    .filter(cfg -> cfg.startsWith("ZOO_CFG_"))
                    .map(cfg -> cfg.substring("ZOO_CFG_".length()).replace('_', '.')))
        .or(() -> catalog.keyLike(name, draft.minorRelease()))
        .ifPresentOrElse(
            key -> given.put(key, value),
            () -> {
              if (!name.matches(HANDLED)) {
                draft.notCarried(
                    (name
                            + "="
                            + value
                            + ". "
                            + catalog.insteadOf(name, draft.minorRelease()).orElse(""))
                        .strip());
              }
            });
  }

  private void readJvmOption(
      OldPod pod, String option, Map<String, String> given, SpecDraft draft) {
    String[] property = option.replaceFirst("^-D(zookeeper\\.)?", "").split("=", 2);
    if (property.length == 2 && isSetting(property[0], draft)) {
      given.putIfAbsent(property[0], property[1]);
    } else if (option.startsWith(JAAS) && !draft.keepFile(pod, option.substring(JAAS.length()))) {
      draft.notCarried(
          option
              + ", whose file is in no Secret. Mount it through spec.podTemplate, and add the option.");
    } else {
      draft.jvmOption(option);
    }
  }

  /** Under a limit the heap follows that, and the chart's default would not fit its own. */
  private static void readHeap(OldPod pod, SpecDraft draft) {
    String mebibytes = pod.variable("ZOO_HEAP_SIZE");
    if (mebibytes.matches("\\d+") && !draft.spec().path("jvmOptions").toString().contains("-Xmx")) {
      if (draft.spec().at("/resources/limits/memory").isMissingNode()) {
        draft.jvmOption("-Xmx" + mebibytes + "m");
      } else {
        draft.notCarried(
            "ZOO_HEAP_SIZE="
                + mebibytes
                + ". The heap is sized to fit spec.resources.limits.memory.");
      }
    }
  }

  private static void readTls(OldPod pod, Map<String, String> given, SpecDraft draft) {
    boolean peers = "true".equals(given.get("sslQuorum"));
    if (peers || given.containsKey("secureClientPort")) {
      boolean mutual =
          given.getOrDefault("ssl.clientAuth", pod.isBitnami() ? "none" : "need").equals("need");
      boolean plain = !peers || pod.isBitnami() || given.containsKey("clientPort");
      draft
          .tls()
          .put("clientAuth", mutual ? "Required" : "None")
          .put("plaintext", plain ? "Allow" : "Deny");
    }
    // A new member dials from its pod's address, which no certificate names.
    if (peers && !"false".equals(given.get("ssl.quorum.hostnameVerification"))) {
      require(pod, "ssl.quorum.hostnameVerification", "false", draft);
    }
  }

  private static void requireReconfiguration(
      OldPod pod, Map<String, String> given, SpecDraft draft) {
    if (!given.getOrDefault("reconfigEnabled", "").matches("(?i)true|yes|1")) {
      if (pod.isBitnami()) {
        draft.chartVariable("ZOO_RECONFIG_ENABLED", "yes");
      } else {
        require(pod, "reconfigEnabled", "true", draft);
      }
    }
    if (pod.replicas() == 1 && !"false".equals(given.get("standaloneEnabled"))) {
      String id = pod.variable("ZOO_SERVERS").replaceFirst("^(?:.*::(\\d+))?.*$", "$1");
      require(pod, "standaloneEnabled", "false", draft);
      require(
          pod,
          "server." + (id.isEmpty() ? "1" : id),
          pod.host() + ":2888:3888;" + pod.variables().getOrDefault("ZOO_PORT_NUMBER", "2181"),
          draft);
    }
  }

  private static void require(OldPod pod, String key, String value, SpecDraft draft) {
    if (pod.isBitnami()) {
      draft.chartVariable("ZOO_CFG_" + key.replace('.', '_'), value);
    } else {
      draft.neededFirst("Restart each old member with " + key + "=" + value + " in its zoo.cfg.");
    }
  }
}
