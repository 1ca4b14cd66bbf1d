package dev.elected.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.election.Leadership;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The real API server, during one term of the operator. */
public record ApiServer(KubernetesClient client, Leadership leadership, Owner owner)
    implements Kube {
  private static final int LONGEST_ADMISSION_MILLIS = 35_000;

  @Override
  public <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
    return ApiActivity.read(
        () ->
            Optional.ofNullable(
                client.resources(type).inNamespace(owner.namespace()).withName(name).get()));
  }

  /** In the same term, for another resource. */
  public ApiServer on(Owner other) {
    return new ApiServer(client, leadership, other);
  }

  /** The owner as it is now, since a cache may be behind. Empty once it is being deleted. */
  public <T extends HasMetadata> Optional<T> liveOwner(Class<T> type) {
    return get(type, owner.name())
        .filter(
            live -> live.getMetadata().getUid().equals(owner.uid()) && !live.isMarkedForDeletion());
  }

  @Override
  public <T extends HasMetadata> List<T> list(Class<T> type, Map<String, String> labels) {
    return ApiActivity.read(
        () ->
            client
                .resources(type)
                .inNamespace(owner.namespace())
                .withLabels(labels)
                .list()
                .getItems());
  }

  @Override
  public List<Event> eventsAbout(HasMetadata object) {
    return ApiActivity.read(
        () ->
            client
                .v1()
                .events()
                .inNamespace(owner.namespace())
                .withField("involvedObject.uid", object.getMetadata().getUid())
                .list()
                .getItems());
  }

  @Override
  public JsonNode dryRun(HasMetadata object) {
    // It changes nothing, so unlike a write it may wait for a dead webhook that fails open.
    RequestConfig patient =
        new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
            .withRequestTimeout(LONGEST_ADMISSION_MILLIS)
            .build();
    HasMetadata admitted =
        client
            .newClient(patient)
            .adapt(KubernetesClient.class)
            .resource(object)
            .inNamespace(owner.namespace())
            .dryRun()
            .fieldValidation(FieldValidateable.Validation.STRICT)
            .create();
    return client.getKubernetesSerialization().convertValue(admitted, JsonNode.class);
  }

  @Override
  public void dryRunUpdate(HasMetadata object) {
    String path = KubeReader.path(owner.namespace(), object.getClass());
    client.raw(path + "/" + object.getMetadata().getName() + "?dryRun=All", "PUT", object);
  }

  @Override
  public void checkTerm() {
    ApiActivity.beginWrite(); // Each write begins here.
    leadership.check();
  }

  @Override
  public <T extends HasMetadata> T create(T object) {
    checkTerm();
    return client.resource(object).create();
  }

  @Override
  public <T extends HasMetadata> T update(T object) {
    checkTerm();
    owner.requireOwns(object);
    return client.resource(object).update();
  }

  @Override
  public <S, R extends CustomResource<?, S>> R updateStatus(R resource, S status) {
    R next = client.getKubernetesSerialization().clone(resource); // It may be an informer's.
    next.setStatus(status);
    checkTerm();
    return client.resource(next).updateStatus();
  }

  @Override
  public void annotate(HasMetadata resource, String key, String value) {
    setMetadata(resource, "annotations", key, value);
  }

  /** Sets one label on a resource of ours. */
  public void label(HasMetadata resource, String key, String value) {
    setMetadata(resource, "labels", key, value);
  }

  private void setMetadata(HasMetadata resource, String map, String key, String value) {
    checkTerm();
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .put("uid", resource.getMetadata().getUid())
        .putObject(map)
        .put(key, value);
    client.resource(resource).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
  }

  @Override
  public void patch(PodPatch patch) {
    checkTerm();
    // Given only a name, the client would read the pod first.
    Pod pod = new PodBuilder().withMetadata(owner.meta(patch.name())).build();
    client.resource(pod).patch(PatchContext.of(PatchType.JSON_MERGE), patch.json().toString());
  }

  @Override
  public <T extends HasMetadata> T updateNamed(T object) {
    checkTerm();
    return client.resource(object).update();
  }

  @Override
  public void patchNamed(HasMetadata object, ObjectNode patch) {
    checkTerm();
    patch
        .withObjectProperty("metadata")
        .put("resourceVersion", object.getMetadata().getResourceVersion());
    client.resource(object).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
  }

  @Override
  public void deleteNamed(Pod pod) {
    checkTerm();
    sendUnchecked(pod, "DELETE", "", onlyThis(pod).build());
  }

  @Override
  public void delete(HasMetadata object) {
    send(object, "DELETE", "", onlyThis(object).withPropagationPolicy("Background").build());
  }

  @Override
  public void orphan(StatefulSet set, Collection<Pod> pods) {
    for (Pod pod : pods) {
      checkTerm();
      owner.requireOwns(pod);
      ObjectNode patch = Json.object();
      patch
          .putObject("metadata")
          .put("uid", pod.getMetadata().getUid())
          .putArray("ownerReferences")
          .add(Json.tree(owner.reference().edit().withController(null).build()));
      client.resource(pod).patch(PatchContext.of(PatchType.STRATEGIC_MERGE), patch.toString());
    }
    send(set, "DELETE", "", onlyThis(set).withPropagationPolicy("Orphan").build());
  }

  @Override
  public void forceDelete(Pod pod) {
    send(pod, "DELETE", "", onlyThis(pod).withGracePeriodSeconds(0L).build());
  }

  @Override
  public void evict(Pod pod) {
    var eviction =
        new EvictionBuilder()
            .withNewMetadata()
            .withName(pod.getMetadata().getName())
            .withNamespace(owner.namespace())
            .endMetadata()
            .withDeleteOptions(onlyThis(pod).build());
    send(pod, "POST", "/eviction", eviction.build());
  }

  private void send(HasMetadata object, String method, String subresource, Object body) {
    checkTerm();
    owner.requireOwns(object);
    sendUnchecked(object, method, subresource, body);
  }

  /** The client's own deletions cannot name a UID. */
  private void sendUnchecked(HasMetadata object, String method, String subresource, Object body) {
    String path = KubeReader.path(owner.namespace(), object.getClass());
    client.raw(path + "/" + object.getMetadata().getName() + subresource, method, body);
  }

  private static DeleteOptionsBuilder onlyThis(HasMetadata object) {
    return new DeleteOptionsBuilder().withNewPreconditions(null, object.getMetadata().getUid());
  }
}
