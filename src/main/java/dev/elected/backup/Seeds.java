package dev.elected.backup;

import dev.elected.engine.Engines;
import static java.util.Objects.requireNonNull;

import dev.elected.api.BackupDestination;
import dev.elected.api.RestoreSource;
import dev.elected.backup.job.EngineData;
import dev.elected.backup.job.Result;
import dev.elected.backup.job.Task;
import dev.elected.engine.Release;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Optional;

/**
 * The pods that work on a stopped member's disk. Each can be killed at any point and run again,
 * also after it has succeeded. The caller adds the volumes {@code data} and, with a log disk,
 * {@code log}. Judge a pod by its {@link Result} alone: one that finds its work done may end early,
 * in the phase Failed.
 */
public final class Seeds {
  private Seeds() {}

  /** Throws a {@link Refusal} unless this release can be restored and recovered. */
  public static void checkRelease(String engine, Release release) {
    Engines.data(engine).checkRelease(release);
  }

  /** Makes a blank disk that of the sole voter of a new cluster, which holds the source's data. */
  public static PodSpec restore(Seed seed, RestoreSource resolvedToALocation) {
    BackupDestination location = requireNonNull(resolvedToALocation.location(), "location");
    HelperPod pod =
        onDisks(seed, false)
            .mountStore(location, true)
            .run(Task.on(seed, Task.Kind.RESTORE, location));
    return finish(pod, seed, false);
  }

  /** Reports how new a disk's data is, and changes nothing. */
  public static PodSpec survey(Seed seed) {
    return onDisks(seed, true).run(Task.on(seed, Task.Kind.SURVEY, null)).build();
  }

  /**
   * Makes a survivor the sole voter of a new cluster, and keeps its former files on its disk. Only
   * writes that never reached its log are lost.
   */
  public static PodSpec refound(Seed seed) {
    return finish(onDisks(seed, false).run(Task.on(seed, Task.Kind.REFOUND, null)), seed, true);
  }

  

  private static HelperPod onDisks(Seed seed, boolean readOnly) {
    return new HelperPod(seed.operatorImage()).mountDisks(seed.logDisk(), readOnly);
  }

  private static PodSpec finish(HelperPod pod, Seed seed, boolean fromSurvivor) {
    List<List<String>> tools = Engines.data(seed.engine()).tools(seed, fromSurvivor);
    tools.forEach(command -> pod.runTool(seed.engineImage(), command));
    if (!tools.isEmpty()) {
      pod.run(
          Task.on(
              seed, fromSurvivor ? Task.Kind.INSTALL_REFOUNDED : Task.Kind.INSTALL_RESTORED, null));
    }
    return pod.build();
  }
}
