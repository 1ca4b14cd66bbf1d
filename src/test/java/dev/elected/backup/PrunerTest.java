package dev.elected.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.backup.ElectedBackup;
import dev.elected.backup.job.Task;
import dev.elected.backup.job.TaskResult;
import dev.elected.engine.ServerConfigs;
import dev.elected.kube.Kube;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PrunerTest {
  private final ElectedBackup failed =
      Json.convert(
          ServerConfigs.yaml(
              "{metadata: {name: b, uid: u}, status: {state: Failed, conditions: [], location: {persistentVolumeClaim: {claimName: c}}}}"),
          ElectedBackup.class);

  @Test
  void keepsAFailedBackupUntilItsDataIsErased() {
    assertThat(deletedAfter(TaskResult.failed("the store is down"))).isEmpty();
    assertThat(deletedAfter(TaskResult.done("erased"))).containsExactly(failed);
  }

  private List<Object> deletedAfter(TaskResult erasure) {
    Job job =
        Json.convert(
            ServerConfigs.yaml("{metadata: {uid: j}, spec: {template: {spec: {}}}}"), Job.class);
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withName("p")
            .endMetadata()
            .withNewSpec()
            .addNewContainer()
            .withName("erase")
            .addNewEnv()
            .withName(Task.VARIABLE)
            .endEnv()
            .endContainer()
            .endSpec()
            .withNewStatus()
            .withPhase("Succeeded")
            .addNewContainerStatus()
            .withName("erase")
            .withNewState()
            .withNewTerminated()
            .withExitCode(0)
            .withMessage(Json.write(erasure))
            .endTerminated()
            .endState()
            .endContainerStatus()
            .endStatus()
            .build();
    List<Object> deleted = new ArrayList<>();
    var kube =
        (Kube)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Kube.class},
                (proxy, method, arguments) ->
                    method.getName().equals("delete")
                        ? deleted.add(arguments[0])
                        : List.of(arguments[0] == Job.class ? job : pod));
    new Pruner(kube, null, null, Instant.now()).prune(List.of(failed));
    return deleted;
  }
}
