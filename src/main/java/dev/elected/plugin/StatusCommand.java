package dev.elected.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.kubectl.OperatorLink;
import dev.elected.plugin.kubectl.PodInfo;
import dev.elected.plugin.kubectl.Resource;
import dev.elected.plugin.kubectl.Watch;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.plugin.output.Output;
import dev.elected.plugin.output.Terminal;
import dev.elected.plugin.status.LastBackups;
import dev.elected.plugin.status.StatusList;
import dev.elected.plugin.status.Summary;
import dev.elected.plugin.status.SummaryText;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Show who leads, what is wrong and what to do.")
final class StatusCommand implements Callable<Integer> {
  private static final Duration REFRESH = Duration.ofSeconds(2);

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "NAME, ec/NAME or eg/NAME. With none, every cluster and group is listed.")
  String name = "";

  @Mixin KubectlFlags flags = new KubectlFlags();

  @Option(
      names = {"-A", "--all-namespaces"},
      description = "List those of every namespace.")
  boolean allNamespaces;

  @Mixin Output output = new Output();

  @Option(
      names = {"-w", "--watch"},
      description = "Keep watching, and print each change.")
  boolean watch;

  @Override
  public Integer call() throws InterruptedException {
    if (name.isEmpty()) {
      return list();
    } else if (allNamespaces) {
      throw new CommandFailure("-A lists, and takes no name; give the namespace with -n");
    }
    OperatorLink operator = flags.operator();
    var replicas = Kubectl.inBackground(operator::find);
    Resource resource = Resource.find(flags.kubectl(), name);
    var answer = Kubectl.inBackground(() -> operator.ask(Kubectl.resultOf(replicas), resource));
    var backups = Kubectl.inBackground(() -> LastBackups.list(flags.kubectl(), resource));
    if (watch) {
      follow(resource, Kubectl.resultOf(backups), answer);
    } else {
      List<PodInfo> pods = podsIfAllowed(resource);
      Terminal.print(
          render(Summary.of(resource, pods, Kubectl.resultOf(backups), Kubectl.resultOf(answer))));
    }
    return 0;
  }

  private int list() {
    if (watch) {
      throw new CommandFailure("--watch needs a name");
    }
    StatusList list = StatusList.read(flags.kubectl(), allNamespaces);
    if (list.resources().isEmpty() && output.isText()) {
      Terminal.tell("No clusters or groups found" + (allNamespaces ? "." : " in this namespace."));
    } else {
      Terminal.print(output.of(list.json(), list::text));
    }
    return 0;
  }

  private List<PodInfo> podsIfAllowed(Resource resource) {
    try {
      return PodInfo.in(flags.kubectl().raw(resource.podsPath()));
    } catch (CommandFailure refused) {
      Terminal.warn(refused.message());
      return List.of();
    }
  }

  private void follow(
      Resource first, List<JsonNode> backups, CompletableFuture<OperatorLink.LiveData> firstAnswer)
      throws InterruptedException {
    OperatorLink operator = flags.operator();
    try (var changes = new Watch(flags.kubectl(), first.path(), first.podsPath())) {
      var asking = firstAnswer;
      OperatorLink.LiveData answer = Kubectl.resultOf(asking);
      long asked = System.nanoTime();
      JsonNode shown = null;
      while (true) {
        if (asking.isDone()) {
          answer = Kubectl.resultOf(asking);
          if (System.nanoTime() - asked > REFRESH.toNanos()) {
            asked = System.nanoTime();
            asking = Kubectl.inBackground(() -> operator.ask(operator.find(), first));
          }
        }
        List<PodInfo> pods = changes.items(first.podsPath()).stream().map(PodInfo::new).toList();
        JsonNode summary = Summary.of(first.in(changes.items(first.path())), pods, backups, answer);
        if (output.isText() && (Terminal.STYLED || !summary.equals(shown))) {
          Terminal.redraw(render(summary));
        } else if (!summary.equals(shown)) {
          Terminal.print(render(summary));
        }
        shown = summary;
        changes.advance(Duration.ofSeconds(1));
      }
    }
  }

  private String render(JsonNode summary) {
    return output.of(summary, () -> new SummaryText(summary, Instant.now()).text());
  }
}
