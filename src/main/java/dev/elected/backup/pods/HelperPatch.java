package dev.elected.backup.pods;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.Refusal;
import dev.elected.backup.job.Task;
import dev.elected.kube.template.StrategicMerge;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import java.util.stream.Stream;

/** {@code spec.helperPodTemplate}, which may not touch what a helper does. */
final class HelperPatch {
  /** In the user's template, it stands for each container of the operator's. */
  private static final String EACH = "helper";

  private static final StrategicMerge MERGE = new StrategicMerge("spec.helperPodTemplate");

  private HelperPatch() {}

  static PodTemplateSpec apply(PodTemplateSpec generated, ObjectNode patch) {
    return MERGE.apply(
        generated, forEachContainer(patch, generated.getSpec()), HelperPatch::refuseChanges);
  }

  private static JsonNode forEachContainer(ObjectNode template, PodSpec pod) {
    ObjectNode patch = template.deepCopy();
    if (!(patch.at("/spec/containers") instanceof ArrayNode listed)) {
      return patch;
    }
    List<JsonNode> given = listed.valueStream().toList();
    listed.removeAll();
    for (JsonNode item : given) {
      if (item instanceof ObjectNode each && item.path("name").asText().equals(EACH)) {
        pod.getContainers().forEach(own -> listed.add(each.deepCopy().put("name", own.getName())));
        pod.getInitContainers()
            .forEach(
                own ->
                    patch
                        .withArray("/spec/initContainers")
                        .add(each.deepCopy().put("name", own.getName())));
      } else if (item.has("image")) {
        listed.add(item);
      } else {
        throw Refusal.invalid(
            "spec.helperPodTemplate has the container %s, with no image. To change the operator's containers, name it %s."
                .formatted(item.path("name"), EACH));
      }
    }
    return patch;
  }

  private static void refuseChanges(JsonNode before, JsonNode after) {
    MERGE.requireOwnMetadata(before, after);
    MERGE.requireSame(before.path("spec"), after.path("spec"), "spec.", "restartPolicy");
    after
        .at("/spec/volumes")
        .valueStream()
        .map(volume -> volume.path("name").asText())
        .filter(name -> name.matches("data|log|store|connection|auth|login"))
        .forEach(
            name ->
                MERGE.require(
                    named(before.at("/spec/volumes"), name)
                        .equals(named(after.at("/spec/volumes"), name)),
                    "spec.volumes[" + name + "]"));
    for (String list : List.of("/spec/initContainers", "/spec/containers")) {
      for (JsonNode own : before.at(list)) {
        JsonNode now = named(after.at(list), own.path("name").asText());
        String path = "spec.containers[" + EACH + "].";
        Stream.of(
                "image",
                "command",
                "args",
                "workingDir",
                "restartPolicy",
                "terminationMessagePath",
                "terminationMessagePolicy")
            .forEach(field -> MERGE.requireSame(own, now, path, field));
        MERGE.require(
            named(own.path("env"), Task.VARIABLE).equals(named(now.path("env"), Task.VARIABLE)),
            path + "env[" + Task.VARIABLE + "]");
        for (JsonNode mount : own.path("volumeMounts")) {
          MERGE.require(
              now.path("volumeMounts").valueStream().anyMatch(mount::equals),
              path + "volumeMounts[" + mount.path("name").asText() + "]");
        }
      }
    }
  }

  private static JsonNode named(JsonNode list, String name) {
    return list.valueStream()
        .filter(item -> item.path("name").asText().equals(name))
        .findFirst()
        .orElse(list.path(-1));
  }
}
