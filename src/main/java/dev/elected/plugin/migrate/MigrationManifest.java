package dev.elected.plugin.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.Refusal;
import dev.elected.engine.Release;
import dev.elected.engine.source.SourceReader;
import dev.elected.engine.source.SpecDraft;
import dev.elected.quorum.member.MemberId;
import dev.elected.support.Json;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Drafts the spec that has an old cluster's release, size, storage, resources and settings.
 *
 * @param answer of a running server, if one could be asked
 */
public record MigrationManifest(
    String name, OldWorkload old, Optional<SourceReader.ServerFacts> answer, ObjectReader objects) {
  /** Where the old IDs are not known, few would have chosen this one. */
  private static final int UNLIKELY_ID = 101;

  private static final String LOG_VOLUME = ".*(log|wal).*";

  /** Throws an IllegalArgumentException if the release is neither given nor to be found. */
  public SpecDraft draft(Optional<String> givenVersion) {
    ObjectNode spec = Json.object().put("engine", old.engine().name());
    Release release = release(givenVersion);
    spec.put("version", release.toString())
        .put("replicas", Math.max(1, old.pod().replicas()))
        .put("firstMemberID", firstId());
    ObjectNode from = spec.putObject("migrateFrom");
    from.putObject("statefulSetRef").put("name", old.name());
    List<String> services = services();
    services.forEach(
        service -> from.withArrayProperty("serviceRefs").addObject().put("name", service));
    from.put("cutOver", false);
    var draft = new SpecDraft(name, spec);
    storage(draft);
    pod(draft);
    reader().read(old.pod(), draft);
    if (spec.has("tls")) {
      services.stream()
          .flatMap(this::dnsNames)
          .forEach(draft.tls().withArrayProperty("dnsNames")::add);
    }
    new RefusedSettings(name, old.engine(), release).dropFrom(draft);
    neededFirst(draft, release);
    return draft;
  }

  private SourceReader reader() {
    return old.engine().sourceReader().orElseThrow();
  }

  private Release release(Optional<String> given) {
    return (given.isPresent()
            ? given.stream()
            : Stream.of(
                answer.map(SourceReader.ServerFacts::version).orElse(""),
                old.pod().image().replaceFirst("@.*", "").replaceFirst(".*:", ""),
                old.set().at("/metadata/labels").path("app.kubernetes.io/version").asText()))
        .flatMap(text -> Release.parse(text).stream())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the old cluster's release is not known; give it in full, as in --release 3.9.4"));
  }

  /** After the old IDs, or else in the first gap. A cluster of one leaves room for its helper. */
  private int firstId() {
    List<Integer> told = answer.map(SourceReader.ServerFacts::ids).orElse(List.of());
    List<Integer> taken = told.isEmpty() ? reader().ids(old.pod()) : told;
    int size = Math.max(1, old.pod().replicas());
    int below = size == 1 ? 1 : 0;
    int after = taken.isEmpty() ? UNLIKELY_ID : Collections.max(taken) + 1;
    return IntStream.concat(IntStream.of(after), IntStream.rangeClosed(1, MemberId.HIGHEST))
            .filter(start -> start + below + size < MemberId.HIGHEST)
            .filter(
                start ->
                    IntStream.rangeClosed(start, start + below + size).noneMatch(taken::contains))
            .findFirst()
            .orElse(1)
        + below;
  }

  /** All that select its pods, but for those that have only metrics. */
  private List<String> services() {
    JsonNode labels = old.set().at("/spec/template/metadata/labels");
    return objects.list("services").stream()
        .filter(service -> !service.at("/spec/selector").isEmpty())
        .filter(
            service ->
                service
                    .at("/spec/selector")
                    .propertyStream()
                    .allMatch(
                        label ->
                            label.getKey().equals("statefulset.kubernetes.io/pod-name")
                                ? label
                                    .getValue()
                                    .asText()
                                    .matches(Pattern.quote(old.name()) + "-\\d+")
                                : label.getValue().equals(labels.path(label.getKey()))))
        .filter(
            service ->
                service.at("/metadata/name").equals(old.set().at("/spec/serviceName"))
                    || service
                        .at("/spec/ports")
                        .valueStream()
                        .anyMatch(
                            port -> !port.path("name").asText().matches(".*(metric|admin).*")))
        .map(service -> service.at("/metadata/name").asText())
        .toList();
  }

  private Stream<String> dnsNames(String service) {
    String qualified = service + "." + old.set().at("/metadata/namespace").asText();
    List<String> forms =
        List.of(service, qualified, qualified + ".svc", qualified + ".svc." + old.domain());
    return service.equals(old.set().at("/spec/serviceName").asText())
        ? forms.stream().flatMap(form -> Stream.of(form, "*." + form))
        : forms.stream();
  }

  /** From the claims, which may have grown since their template was written. */
  private void storage(SpecDraft draft) {
    Map<String, JsonNode> claims = new TreeMap<>();
    for (JsonNode template : old.set().at("/spec/volumeClaimTemplates")) {
      String volume = template.at("/metadata/name").asText();
      JsonNode live = objects.get("pvc", volume + "-" + old.firstPod());
      claims.put(volume, live.isMissingNode() ? template : live);
    }
    for (JsonNode volume : old.set().at("/spec/template/spec/volumes")) {
      if (volume.has("persistentVolumeClaim")) {
        claims.putIfAbsent(
            volume.path("name").asText(),
            objects.get("pvc", volume.at("/persistentVolumeClaim/claimName").asText()));
      }
    }
    claims.values().removeIf(JsonNode::isMissingNode);
    claims.forEach(
        (volume, claim) -> {
          String field =
              claims.size() > 1 && volume.matches(LOG_VOLUME) ? "/storage/log" : "/storage";
          if (!draft.spec().at(field + "/size").isMissingNode() || volume.contains("snapshot")) {
            draft.notCarried("The volume " + volume + ".");
            return;
          }
          ObjectNode storage =
              draft
                  .spec()
                  .withObject(field)
                  .put("size", claim.at("/spec/resources/requests/storage").asText());
          Optional.of(claim.at("/spec/storageClassName").asText())
              .filter(given -> !given.isEmpty())
              .ifPresent(given -> storage.put("storageClassName", given));
        });
  }

  private void pod(SpecDraft draft) {
    Stream.of("requests", "limits")
        .filter(kind -> !old.server().path("resources").path(kind).isEmpty())
        .forEach(
            kind ->
                draft
                    .spec()
                    .withObjectProperty("resources")
                    .set(kind, old.server().path("resources").path(kind)));
    JsonNode pod = old.set().at("/spec/template/spec");
    Stream.of(
            "nodeSelector",
            "tolerations",
            "priorityClassName",
            "imagePullSecrets",
            "runtimeClassName")
        .filter(pod::has)
        .forEach(field -> draft.pod().set(field, pod.path(field)));
    if (!pod.at("/affinity/nodeAffinity").isEmpty()) {
      draft
          .pod()
          .withObjectProperty("affinity")
          .set("nodeAffinity", pod.at("/affinity/nodeAffinity"));
    }
    if (pod.has("topologySpreadConstraints")
        || pod.at("/affinity/podAntiAffinity")
            .has("requiredDuringSchedulingIgnoredDuringExecution")) {
      draft.notCarried(
          "Its rules for spreading pods. The members prefer other nodes and zones; require that in spec.podTemplate.");
    }
    pod.path("containers")
        .valueStream()
        .filter(container -> !container.equals(old.server()))
        .forEach(
            container ->
                draft.notCarried(
                    "The container "
                        + container.path("name").asText()
                        + ". Add it to spec.podTemplate if you need it."));
    Stream.concat(
            old.pod().variables().keySet().stream()
                .filter(
                    variable ->
                        !old.engine().settings().ignoresVariable(variable)
                            && !variable.equals("PATH")),
            old.pod().secrets().keySet().stream()
                .filter(variable -> !variable.matches("/.*|.*PASSWORDS?")))
        .forEach(
            variable ->
                draft.notCarried(
                    "The variable " + variable + ". Add it to spec.podTemplate if you need it."));
  }

  private void neededFirst(SpecDraft draft, Release release) {
    try {
      old.engine().checkRelease(release, Optional.of(release));
    } catch (Refusal refusal) {
      draft.neededFirst("Upgrade the old cluster: " + refusal.message());
    }
    old.set()
        .at("/metadata/ownerReferences")
        .valueStream()
        .filter(owner -> owner.path("controller").asBoolean())
        .forEach(
            owner ->
                draft.neededFirst(
                    "Have its operator let go: stop that operator, and run kubectl delete %s %s --cascade=orphan"
                        .formatted(
                            owner.path("kind").asText().toLowerCase(Locale.ROOT),
                            owner.path("name").asText())));
    // Older releases of Helm go by the chart's annotations alone.
    if (old.pod().isBitnami()) {
      Map.of(
              "/service/annotations",
              old.name(),
              "/service/headless/annotations",
              old.set().at("/spec/serviceName").asText())
          .forEach(
              (values, service) -> {
                if (!objects
                    .get("service", service)
                    .at("/metadata/annotations")
                    .has("helm.sh/resource-policy")) {
                  draft.chartValues().withObject(values).put("helm.sh/resource-policy", "keep");
                }
              });
    }
  }
}
