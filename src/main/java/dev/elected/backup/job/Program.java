package dev.elected.backup.job;

import dev.elected.engine.Engines;
import static java.util.Objects.requireNonNull;

import dev.elected.api.BackupDestination;
import dev.elected.backup.Seed;
import dev.elected.backup.job.Result.Ending;
import dev.elected.backup.store.Shelf;
import dev.elected.api.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Consumer;

/** What a Job's container of the operator's image runs. */
public final class Program {
  /** Ends the pod, so that no later container does what is done already. */
  private static final int NOTHING_LEFT = 3;

  private Program() {}

  /** Does the task, leaves its result as the termination message, and returns the exit code. */
  public static int run(String taskText, Mounts mounts, Consumer<String> log) throws IOException {
    Task task = Json.read("the task", taskText, Task.class);
    Optional<Result> result = attempt(task, mounts);
    if (result.isEmpty()) {
      return 0;
    }
    log.accept(result.get().message());
    Files.writeString(mounts.terminationMessage(), Json.write(result.get()));
    if (result.get().ending() != Ending.DONE) {
      return 1;
    }
    return toolsFollow(task) ? NOTHING_LEFT : 0;
  }

  private static Optional<Result> attempt(Task task, Mounts mounts) {
    // Another member may have sound files, while a bucket's answer stays; with a restore it is the
    // reverse.
    boolean taking = task.kind() == Task.Kind.TAKE;
    try {
      return perform(task, mounts);
    } catch (Refusal refusal) {
      return Optional.of(Result.of(Ending.REFUSED, refusal.message()));
    } catch (Damaged e) {
      return Optional.of(Result.of(taking ? Ending.FAILED : Ending.REFUSED, e.getMessage() + "."));
    } catch (Shelf.Denied e) {
      return Optional.of(Result.of(taking ? Ending.REFUSED : Ending.FAILED, e.getMessage() + "."));
    } catch (IOException | RuntimeException e) {
      return Optional.of(
          Result.failed(e.getClass() == IOException.class ? e.getMessage() + "." : e.toString()));
    }
  }

  /** Absent if the pod's next container is to go on. */
  private static Optional<Result> perform(Task task, Mounts mounts) throws IOException {
    BackupDestination location = task.location();
    if (location == null) {
      return new Seeding(requireNonNull(task.seed()), mounts).perform(task.kind());
    }
    for (BackupDestination abandoned : task.abandoned()) {
      try (Shelf shelf = Shelf.at(abandoned, mounts.store())) {
        new Archive(shelf, abandoned.describe(), mounts).erase();
      }
    }
    try (Shelf shelf = Shelf.at(location, mounts.store())) {
      var archive = new Archive(shelf, location.describe(), mounts);
      return switch (task.kind()) {
        case TAKE -> Optional.of(archive.take(requireNonNull(task.source())));
        case ERASE -> Optional.of(archive.erase());
        default -> new Seeding(requireNonNull(task.seed()), mounts).restore(archive);
      };
    }
  }

  private static boolean toolsFollow(Task task) {
    Seed seed = task.seed();
    return seed != null
        && (task.kind() == Task.Kind.RESTORE || task.kind() == Task.Kind.REFOUND)
        && !Engines.data(seed.engine()).tools(seed, task.kind() == Task.Kind.REFOUND).isEmpty();
  }
}
