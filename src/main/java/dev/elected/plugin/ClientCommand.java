package dev.elected.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.user.UserStatus;
import dev.elected.connect.ConnectionSecret;
import dev.elected.engine.LoginProvider;
import dev.elected.engine.all.Engines;
import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.ResourceKind;
import dev.elected.plugin.kubectl.StatusCondition;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "client",
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = "Run etcdctl or zkCli.sh against a cluster, with its TLS and a login.")
final class ClientCommand extends PluginCommand {
  @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "What the client is given.")
  List<String> words = new ArrayList<>();

  @Option(
      names = "--login",
      paramLabel = "[NAMESPACE/]USER",
      description = "The ElectedUser to log in as; root by default.")
  String login = "";

  @Option(
      names = {"-t", "--tty"},
      description = "Give the client a terminal.")
  boolean tty;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for the client's pod; 1m by default.")
  Duration timeout = Duration.ofMinutes(1);

  @Override
  public Integer call() throws InterruptedException {
    Resource cluster = Resource.find(flags.kubectl(), name.contains("/") ? name : "ec/" + name);
    if (cluster.kind() != ResourceKind.CLUSTER) {
      throw new CommandFailure("a group has no client; use kubectl elected exec");
    }
    LoginProvider engine =
        Engines.named(cluster.text("/spec/engine"))
            .loginProvider()
            .orElseThrow(
                () ->
                    new CommandFailure("this is for ZooKeeper and etcd; use kubectl elected exec"));
    String namespace = login.contains("/") ? login.split("/", 2)[0] : cluster.namespace();
    Kubectl there = flags.kubectl().in(namespace);
    String secret =
        login.isEmpty() ? rootOrConnection(there, cluster) : secretOfUser(there, cluster);
    Set<String> keys = keysOf(there, secret);
    if (keys.contains("password") && !keys.contains("ca.crt")) {
      throw new CommandFailure(
          "the members take no TLS yet, so the password would cross the network unencrypted; they do after their next rollout, or kubectl elected restart "
              + cluster.name());
    }

    LoginProvider.ClientProgram program = engine.client(keys);
    JsonNode member = flags.kubectl().json("get", "statefulset", cluster.name(), "-o", "json");
    Pod pod = ClientPods.of(cluster, member.at("/spec/template/spec"), namespace, secret, program);
    return runIn(there, pod, program.command());
  }

  /** It goes by what runs, since the spec may have been refused. */
  private static String rootOrConnection(Kubectl there, Resource cluster) {
    String connection = cluster.name() + "-connection";
    return cluster.condition("Degraded").reason().equals("AuthenticationFailed")
            || keysOf(there, connection).contains(ConnectionSecret.AUTH)
        ? UserStatus.secretOf(cluster.name() + "-root")
        : connection;
  }

  private String secretOfUser(Kubectl there, Resource cluster) {
    String user = login.substring(login.indexOf('/') + 1);
    JsonNode found = there.json("get", "-o", "json", "electedusers.elected.dev", "--", user);
    String namespace = found.at("/metadata/namespace").asText();
    JsonNode ref = found.at("/spec/clusterRef");
    String itsCluster = ref.path("namespace").asText(namespace) + "/" + ref.path("name").asText();
    if (!itsCluster.equals(cluster.namespace() + "/" + cluster.name())) {
      throw new CommandFailure(
          "%s is a user of %s, not of this cluster".formatted(user, itsCluster));
    }
    if (found.at("/status/binding").isMissingNode()) {
      throw new CommandFailure(
          user + " has no login yet. " + StatusCondition.in(found, "Ready").message());
    }
    return found.at("/status/binding/name").asText();
  }

  private static Set<String> keysOf(Kubectl there, String secret) {
    return there
        .json("get", "secret", secret, "-o", "json")
        .path("data")
        .propertyStream()
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private int runIn(Kubectl there, Pod pod, List<String> client) throws InterruptedException {
    String made = there.run(CanonicalJson.write(pod), "create", "-f", "-", "-o", "name").strip();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> there.run("", "delete", made, "--wait=false", "--ignore-not-found")));
    try {
      there.run(
          "", "wait", made, "--for=condition=Ready", "--timeout=" + timeout.toSeconds() + "s");
    } catch (CommandFailure late) {
      throw new CommandFailure(
          "the client's pod did not start:\n" + there.run("", "events", "--for", made));
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                "exec", made, "--quiet", "--stdin", "--tty=" + tty, "--container=client", "--"));
    command.addAll(client);
    command.addAll(words);
    return Kubectl.start(there.command(command).inheritIO()).waitFor();
  }
}
