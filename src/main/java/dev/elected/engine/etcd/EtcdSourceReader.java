package dev.elected.engine.etcd;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.cluster.Auth;
import dev.elected.connect.WebPage;
import dev.elected.engine.MemberClient;
import dev.elected.engine.settings.SettingCatalog;
import dev.elected.engine.source.OldPod;
import dev.elected.engine.source.SourceReader;
import dev.elected.engine.source.SpecDraft;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads an old etcd's variables, flags and config file. */
final class EtcdSourceReader implements SourceReader {
  /** The operator sees to these, or they are read below. */
  private static final String HANDLED =
      "on-k8s|cluster-domain|disable-(prestop|store-member-id)|root-password(-file)?|logger|(peer-)?(cert-file|key-file|trusted-ca-file|client-cert-auth|auto-tls)|.*skip-client-san-verification";

  /** Bitnami's own ways to restore. */
  private static final String SNAPSHOTS = "start-from-snapshot|disaster-recovery";

  @Override
  public boolean recognises(OldPod pod) {
    return pod.mentions("(?i)\\betcd|^ETCD_");
  }

  @Override
  public ServerFacts ask(InetSocketAddress server) throws IOException {
    String page = WebPage.get(server, "/version", MemberClient.OBSERVE_DEADLINE);
    return new ServerFacts(page.replaceFirst("(?s).*\"etcdserver\":\"([^\"]*).*", "$1"), List.of());
  }

  @Override
  public List<Integer> ids(OldPod pod) {
    return IntStream.rangeClosed(1, pod.replicas()).boxed().toList();
  }

  @Override
  public void read(OldPod pod, SpecDraft draft) {
    SettingCatalog catalog = SettingCatalog.of("etcd");
    Map<String, String> given = settings(pod, catalog);
    given.forEach(
        (key, value) -> {
          boolean off = key.matches(SNAPSHOTS) && !value.matches("yes|true");
          if (!key.matches(HANDLED) && !catalog.owns(key) && !off) {
            draft.setting(key, value);
          }
        });
    if (!given.containsKey(EtcdSettings.RETENTION)) {
      // The operator's own default would drop revisions that the old cluster keeps.
      draft.setting(EtcdSettings.RETENTION, "0");
    }
    Pattern.compile("(?:priv|pub)-key=([^,]+)")
        .matcher(given.getOrDefault("auth-token", ""))
        .results()
        .map(key -> key.group(1))
        .filter(path -> !draft.keepFile(pod, path))
        .forEach(
            path ->
                draft.notCarried(
                    "The key "
                        + path
                        + ", which is in no Secret. Mount it through spec.podTemplate."));
    readLogin(pod, draft);
    readTls(pod, given, draft);
    if (pod.isBitnami()) {
      // Its Job removes every member that the chart does not list.
      draft.chartValues().putObject("preUpgradeJob").put("enabled", false);
    }
  }

  /** Of flags and files, only what etcd knows counts, since a script runs other programs too. */
  private static Map<String, String> settings(OldPod pod, SettingCatalog catalog) {
    Map<String, String> given = new TreeMap<>();
    pod.variables()
        .forEach(
            (name, value) -> {
              if (name.startsWith("ETCD_") && !value.isEmpty()) {
                given.put(
                    name.replaceFirst("^ETCD_(CFG_)?", "")
                        .toLowerCase(Locale.ROOT)
                        .replace('_', '-'),
                    value);
              }
            });
    Stream.concat(
            pod.find("(?<!\\S)--([a-z0-9-]+)(?:[= ]+['\"]?([^\\s'\"\\\\-][^\\s'\"]*))?"),
            pod.find("(?m)^ *([a-z0-9-]+): +['\"]?([^\\s'\"]+)"))
        .filter(
            found -> catalog.typeOf(found.group(1)).isPresent() || found.group(1).matches(HANDLED))
        .forEach(found -> given.put(found.group(1), requireNonNullElse(found.group(2), "true")));
    return given;
  }

  private static void readLogin(OldPod pod, SpecDraft draft) {
    Optional<Auth.SecretKey> root = pod.secret("ETCD_ROOT_PASSWORD");
    if (root.isEmpty() && pod.variable("ETCD_ROOT_PASSWORD").isEmpty()) {
      return;
    }
    draft.spec().putObject("auth");
    ObjectNode login = draft.spec().withObject("/migrateFrom/credentialsSecretRef");
    root.ifPresentOrElse(
        found -> login.put("name", found.name()).put("passwordKey", found.key()),
        () -> {
          login.put("name", "old-root");
          draft.neededFirst(
              "Root's password: kubectl create secret generic old-root --from-literal password=PASSWORD");
        });
  }

  private static void readTls(OldPod pod, Map<String, String> given, SpecDraft draft) {
    if ("true".equals(given.get("auto-tls")) || "true".equals(given.get("peer-auto-tls"))) {
      draft.neededFirst(
          "Certificates from a CA whose key you have, in place of auto-tls, which has none.");
    }
    boolean clients = given.containsKey("cert-file");
    boolean peers = given.containsKey("peer-cert-file");
    if (clients || peers) {
      boolean mutual =
          given.containsKey("trusted-ca-file") || "true".equals(given.get("client-cert-auth"));
      draft
          .tls()
          .put("clientAuth", mutual ? "Required" : "None")
          .put("plaintext", clients ? "Deny" : "Allow");
    }
    // A new member dials from its pod's address, which no certificate names.
    String flag =
        (draft.minorRelease().matches("3\\.[45]") ? "experimental-" : "")
            + "peer-skip-client-san-verification";
    if (peers
        && given.keySet().stream().noneMatch(key -> key.endsWith("skip-client-san-verification"))) {
      if (pod.isBitnami()) {
        draft.chartVariable("ETCD_" + flag.toUpperCase(Locale.ROOT).replace('-', '_'), "true");
      } else {
        draft.neededFirst("Restart each old member with --" + flag + ".");
      }
    }
  }
}
