package dev.elected.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.ResourceKind;
import dev.elected.plugin.kubectl.StatusCondition;
import dev.elected.plugin.kubectl.Waiting;
import dev.elected.plugin.kubectl.Waiting.Progress;
import dev.elected.plugin.kubectl.Watch;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Output;
import dev.elected.plugin.output.Terminal;
import dev.elected.support.Json;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "backup",
    description = "Back a cluster up now, by default to the destination in its spec.backup.")
final class BackupCommand extends PluginCommand {
  @Mixin Output output = new Output();
  @Mixin Waiting waiting = new Waiting();

  @Option(
      names = "--claim",
      paramLabel = "NAME",
      description = "Back up to this PersistentVolumeClaim.")
  @Nullable String claim;

  @Option(names = "--s3-bucket", paramLabel = "NAME", description = "Back up to this S3 bucket.")
  @Nullable String bucket;

  @Option(
      names = "--s3-secret",
      paramLabel = "NAME",
      description = "The Secret with the bucket's credentials.")
  @Nullable String secret;

  @Option(
      names = "--s3-endpoint",
      paramLabel = "URL",
      description = "The S3 endpoint URL, if not Amazon's.")
  @Nullable String endpoint;

  @Option(names = "--s3-region", paramLabel = "NAME", description = "The bucket's region.")
  @Nullable String region;

  @Option(names = "--path", paramLabel = "PATH", description = "The path in the bucket or PVC.")
  @Nullable String path;

  @Override
  public Integer call() throws InterruptedException {
    Resource cluster = find();
    if (cluster.kind() != ResourceKind.CLUSTER) {
      throw new CommandFailure(cluster.name() + " is a group, which has no data to back up");
    }
    Kubectl kubectl = flags.kubectl();
    JsonNode backup =
        Kubectl.parse(kubectl.run(manifest(cluster).toString(), "create", "-f", "-", "-o", "json"));
    String made = backup.at("/metadata/name").asText();
    String result = "is created.";
    if (!waiting.skipped) {
      String list = Resource.pathOf("electedbackups", cluster.namespace(), made);
      try (var changes = new Watch(kubectl, list)) {
        result = waiting.until(changes, list, items -> judge(made, items));
        backup = changes.items(list).get(0);
      }
    }
    String text = Terminal.plain("ElectedBackup " + made + " " + result);
    Terminal.print(output.of(backup, () -> text));
    return 0;
  }

  private static Progress judge(String made, List<JsonNode> items) {
    if (items.isEmpty()) {
      throw new CommandFailure("the ElectedBackup " + made + " was deleted");
    }
    StatusCondition failed = StatusCondition.in(items.get(0), "Failed");
    StatusCondition complete = StatusCondition.in(items.get(0), "Complete");
    if (failed.holds()) {
      throw new CommandFailure("the ElectedBackup " + made + " failed: " + failed.message());
    } else if (complete.holds()) {
      return Progress.finished("is complete. " + complete.message());
    }
    return Progress.at(
        complete.reason().isEmpty()
            ? "Waiting for the operator to take up " + made + "."
            : complete.line());
  }

  private ObjectNode manifest(Resource cluster) {
    ObjectNode backup =
        Json.object().put("apiVersion", "elected.dev/v1").put("kind", "ElectedBackup");
    backup.putObject("metadata").put("generateName", cluster.name() + "-");
    ObjectNode spec = backup.putObject("spec");
    spec.putObject("clusterRef").put("name", cluster.name());
    spec.set("destination", destination(cluster));
    return backup;
  }

  /** The API server judges the values, and drops those that are null. */
  private ObjectNode destination(Resource cluster) {
    boolean s3 = Stream.of(bucket, secret, endpoint, region).anyMatch(Objects::nonNull);
    ObjectNode destination = Json.object();
    if (s3 && (claim != null || bucket == null || secret == null)) {
      throw new CommandFailure("give either --claim, or both --s3-bucket and --s3-secret");
    } else if (s3) {
      ObjectNode store = destination.putObject("s3").put("bucket", bucket);
      store
          .put("endpoint", endpoint)
          .put("region", region)
          .putObject("credentialsSecretRef")
          .put("name", secret);
    } else if (claim != null) {
      destination.putObject("persistentVolumeClaim").put("claimName", claim);
    } else if (cluster.json().at("/spec/backup/destination") instanceof ObjectNode usual) {
      destination.setAll(usual);
    } else {
      throw new CommandFailure(
          cluster.name() + " has no spec.backup; give --claim, or --s3-bucket and --s3-secret");
    }
    return path == null ? destination : destination.put("path", path);
  }
}
