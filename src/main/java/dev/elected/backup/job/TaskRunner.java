package dev.elected.backup.job;

import static java.util.Objects.requireNonNull;

import dev.elected.api.Refusal;
import dev.elected.api.backup.BackupDestination;
import dev.elected.backup.job.TaskResult.Ending;
import dev.elected.backup.store.BackupStore;
import dev.elected.engine.all.Engines;
import dev.elected.engine.data.DamagedDataException;
import dev.elected.engine.data.Mounts;
import dev.elected.engine.data.RestoreTarget;
import dev.elected.support.Json;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Consumer;

/** What a Job's container of the operator's image runs. */
public final class TaskRunner {
  /** Ends the pod, so that no later container does what is done already. */
  private static final int NOTHING_LEFT = 3;

  private TaskRunner() {}

  /** Does the task, leaves its result as the termination message, and returns the exit code. */
  public static int run(String taskText, Mounts mounts, Consumer<String> log) throws IOException {
    Task task =
        Task.FORMAT.read(taskText, Json.MAPPER, cause -> new IOException("the task " + cause));
    Optional<TaskResult> result = attempt(task, mounts);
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

  private static Optional<TaskResult> attempt(Task task, Mounts mounts) {
    // A backup may find sound files on another member, and a restore a bucket that relents.
    boolean taking = task.kind() == Task.Kind.TAKE;
    try {
      return perform(task, mounts);
    } catch (Refusal refusal) {
      return Optional.of(TaskResult.of(Ending.REFUSED, refusal.message()));
    } catch (DamagedDataException e) {
      return Optional.of(
          TaskResult.of(taking ? Ending.FAILED : Ending.REFUSED, e.getMessage() + "."));
    } catch (AccessDeniedException e) {
      String cause =
          e.getFile()
              + " is closed to the members' user. Open it to that user, or set spec.podTemplate.spec.securityContext.runAsUser to its owner.";
      return Optional.of(
          TaskResult.of(task.kind() == Task.Kind.RESTORE ? Ending.REFUSED : Ending.FAILED, cause));
    } catch (BackupStore.Denied e) {
      return Optional.of(
          TaskResult.of(taking ? Ending.REFUSED : Ending.FAILED, e.getMessage() + "."));
    } catch (IOException | RuntimeException e) {
      return Optional.of(
          TaskResult.failed(
              e.getClass() == IOException.class ? e.getMessage() + "." : e.toString()));
    }
  }

  /** Absent if the pod's next container is to go on. */
  private static Optional<TaskResult> perform(Task task, Mounts mounts) throws IOException {
    BackupDestination location = task.location();
    if (location == null) {
      return new DiskRestore(requireNonNull(task.seed()), mounts).perform(task.kind());
    }
    for (BackupDestination abandoned : task.abandoned()) {
      try (BackupStore store = BackupStore.at(abandoned, mounts.store())) {
        new Archive(store, abandoned.describe(), mounts).erase();
      }
    }
    try (BackupStore store = BackupStore.at(location, mounts.store())) {
      var archive = new Archive(store, location.describe(), mounts);
      return switch (task.kind()) {
        case TAKE -> Optional.of(archive.take(requireNonNull(task.source())));
        case ERASE -> Optional.of(archive.erase());
        default -> new DiskRestore(requireNonNull(task.seed()), mounts).draft(Optional.of(archive));
      };
    }
  }

  private static boolean toolsFollow(Task task) {
    RestoreTarget target = task.seed();
    return target != null
        && (task.kind() == Task.Kind.RESTORE || task.kind() == Task.Kind.REFOUND)
        && !Engines.data(target.engine()).tools(target, task.kind() == Task.Kind.REFOUND).isEmpty();
  }
}
