package dev.elected.backup.job;

import dev.elected.api.BackupDestination;
import dev.elected.engine.data.RestoreTarget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one container of the operator's image is to do. It holds no credential.
 *
 * @param abandoned the directories of a backup's earlier attempts, which are erased first
 */
public record Task(
    int format,
    Kind kind,
    @Nullable BackupDestination location,
    List<BackupDestination> abandoned,
    @Nullable Source source,
    @Nullable RestoreTarget seed) {

  /** The environment variable that carries it. */
  public static final String VARIABLE = "ELECTED_TASK";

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

  public static Task take(
      Source source, BackupDestination location, List<BackupDestination> abandoned) {
    return new Task(JobJson.FORMAT, Kind.TAKE, location, abandoned, source, null);
  }

  public static Task erase(BackupDestination location, List<BackupDestination> abandoned) {
    return new Task(JobJson.FORMAT, Kind.ERASE, location, abandoned, null, null);
  }

  public static Task on(RestoreTarget target, Kind kind, @Nullable BackupDestination location) {
    return new Task(JobJson.FORMAT, kind, location, List.of(), null, target);
  }
}
