package dev.elected.backup.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.elected.api.backup.BackupDestination;
import dev.elected.engine.data.RestoreTarget;
import dev.elected.support.StoredFormat;
import io.fabric8.kubernetes.api.model.Container;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one container of the operator's image is to do. It holds no credential.
 *
 * @param abandoned the directories of a backup's earlier attempts, which are erased first
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Task(
    int format,
    Kind kind,
    @Nullable BackupDestination location,
    List<BackupDestination> abandoned,
    @Nullable Source source,
    @Nullable RestoreTarget seed) {

  /** The environment variable that carries it. */
  public static final String VARIABLE = "ELECTED_TASK";

  static final StoredFormat<Task> FORMAT = new StoredFormat<>(Task.class, List.of());

  /**
   * A restore or recovery whose engine has tools ends with a draft, and a later task installs it.
   */
  public enum Kind {
    TAKE,
    ERASE,
    SURVEY,
    RESTORE,
    INSTALL_RESTORED,
    REFOUND,
    INSTALL_REFOUNDED
  }

  /**
   * The member that a backup is taken from.
   *
   * @param cluster its namespace and name
   * @param host as the connection Secret has it
   */
  public record Source(
      String engine, String version, String cluster, String host, boolean logDisk) {}

  /** Whether that is a container of the operator's, and not an engine's tool or a sidecar. */
  public static boolean isRunBy(Container container) {
    return container.getEnv().stream().anyMatch(variable -> variable.getName().equals(VARIABLE));
  }

  public static Task take(
      Source source, BackupDestination location, List<BackupDestination> abandoned) {
    return new Task(FORMAT.version(), Kind.TAKE, location, abandoned, source, null);
  }

  public static Task erase(BackupDestination location, List<BackupDestination> abandoned) {
    return new Task(FORMAT.version(), Kind.ERASE, location, abandoned, null, null);
  }

  public static Task on(RestoreTarget target, Kind kind, @Nullable BackupDestination location) {
    return new Task(FORMAT.version(), kind, location, List.of(), null, target);
  }
}
