package dev.elected.cli;

import static java.util.Objects.requireNonNullElse;

import dev.elected.backup.job.Task;
import dev.elected.backup.job.TaskRunner;
import dev.elected.engine.data.Mounts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import org.jboss.logmanager.LogContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code elected job}, which only the operator's Jobs run. */
@Command(
    name = "job",
    hidden = true,
    description = "Does the backup, restore or recovery task in " + Task.VARIABLE + ".")
final class JobCommand implements Callable<Integer> {
  @Option(names = "--root", description = "The directory under which the volumes lie.")
  Path root = Mounts.IN_A_POD.root();

  @Override
  public Integer call() throws IOException {
    // With Quarkus not booted, every library's debug records would be queued and printed at exit,
    // and the S3 client's hold request headers.
    LogContext.getLogContext().getLogger("").setLevel(Level.OFF);
    return TaskRunner.run(
        requireNonNullElse(System.getenv(Task.VARIABLE), ""),
        new Mounts(root),
        System.out::println);
  }
}
