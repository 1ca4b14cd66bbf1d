package dev.elected.backup.pods;

import static java.util.Objects.requireNonNull;

import dev.elected.api.backup.BackupDestination;
import dev.elected.api.backup.RestoreSource;
import dev.elected.api.cluster.Auth;
import dev.elected.backup.job.Task;
import dev.elected.engine.all.Engines;
import dev.elected.engine.data.EngineData;
import dev.elected.engine.data.RestoreTarget;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Optional;

/**
 * The pods that work on a stopped member's disk. Each can be killed at any point and run again,
 * also after it has succeeded. The caller adds the volumes {@code data} and, with a log disk,
 * {@code log}. Judge a pod by its {@code TaskResult} alone: one that finds its work done may end
 * early, in the phase Failed.
 */
public final class RestorePods {
  private RestorePods() {}

  /** Makes a blank disk that of the sole voter of a new cluster, which holds the source's data. */
  public static PodSpec restore(
      RestoreTarget target, RestoreSource resolvedToALocation, Optional<Auth.SecretKey> root) {
    BackupDestination location = requireNonNull(resolvedToALocation.location(), "location");
    HelperPod pod =
        onDisks(target, false)
            .mountStore(location, true)
            .run(Task.on(target, Task.Kind.RESTORE, location));
    return finish(pod, target, root, false);
  }

  /** Reports how new a disk's data is, and changes nothing. */
  public static PodSpec survey(RestoreTarget target) {
    return onDisks(target, true).run(Task.on(target, Task.Kind.SURVEY, null)).build();
  }

  /**
   * Makes a survivor the sole voter of a new cluster, and keeps its former files on its disk. Only
   * writes that never reached its log are lost.
   */
  public static PodSpec rebootstrap(RestoreTarget target, Optional<Auth.SecretKey> root) {
    return finish(
        onDisks(target, false).run(Task.on(target, Task.Kind.REFOUND, null)), target, root, true);
  }

  private static HelperPod onDisks(RestoreTarget target, boolean readOnly) {
    return new HelperPod(target.operatorImage()).mountDisks(target.logDisk(), readOnly);
  }

  /** The new cluster gets that password for root, whichever the data has. */
  private static PodSpec finish(
      HelperPod pod, RestoreTarget target, Optional<Auth.SecretKey> root, boolean fromSurvivor) {
    List<EngineData.Tool> tools = Engines.data(target.engine()).tools(target, fromSurvivor);
    tools.forEach(tool -> pod.runTool(target.engineImage(), tool));
    if (!tools.isEmpty()) {
      root.ifPresent(pod::mountPassword);
      pod.run(
          Task.on(
              target,
              fromSurvivor ? Task.Kind.INSTALL_REFOUNDED : Task.Kind.INSTALL_RESTORED,
              null));
    }
    return pod.build();
  }
}
