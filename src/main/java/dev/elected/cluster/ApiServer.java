package dev.elected.cluster;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.ElectedCluster;
import dev.elected.election.Leadership;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The real API server. */
record ApiServer(KubernetesClient client, String namespace, Leadership leadership) implements Kube {

  @Override
  public <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
    return Optional.ofNullable(client.resources(type).inNamespace(namespace).withName(name).get());
  }

  @Override
  public <T extends HasMetadata> List<T> list(Class<T> type, Map<String, String> labels) {
    return client.resources(type).inNamespace(namespace).withLabels(labels).list().getItems();
  }

  @Override
  public <T extends HasMetadata> T create(T object) {
    leadership.check();
    return client.resource(object).create();
  }

  @Override
  public <T extends HasMetadata> T update(T object) {
    leadership.check();
    return client.resource(object).update();
  }

  @Override
  public ElectedCluster updateStatus(ElectedCluster resource) {
    leadership.check();
    return client.resource(resource).updateStatus();
  }

  @Override
  public void patchMetadata(Pod pod, ObjectNode metadata) {
    leadership.check();
    metadata.put("uid", pod.getMetadata().getUid());
    String patch = JsonNodeFactory.instance.objectNode().set("metadata", metadata).toString();
    client.resource(pod).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
  }

  @Override
  public void dryRun(Pod pod) {
    client.raw(
        "/api/v1/namespaces/" + namespace + "/pods?dryRun=All&fieldValidation=Strict", "POST", pod);
  }

  @Override
  public void delete(HasMetadata object) {
    send(path(object), "DELETE", onlyThis(object).build());
  }

  @Override
  public void forceDelete(Pod pod) {
    send(path(pod), "DELETE", onlyThis(pod).withGracePeriodSeconds(0L).build());
  }

  @Override
  public void evict(Pod pod) {
    var eviction =
        new EvictionBuilder()
            .withNewMetadata()
            .withName(pod.getMetadata().getName())
            .withNamespace(namespace)
            .endMetadata()
            .withDeleteOptions(onlyThis(pod).build());
    send(path(pod) + "/eviction", "POST", eviction.build());
  }

  @Override
  public void checkTerm() {
    leadership.check();
  }

  @Override
  public List<Event> eventsAbout(HasMetadata object) {
    return client
        .v1()
        .events()
        .inNamespace(namespace)
        .withField("involvedObject.uid", object.getMetadata().getUid())
        .list()
        .getItems();
  }

  private void send(String path, String method, Object body) {
    leadership.check();
    client.raw(path, method, body);
  }

  private static DeleteOptionsBuilder onlyThis(HasMetadata object) {
    return new DeleteOptionsBuilder().withNewPreconditions(null, object.getMetadata().getUid());
  }

  private String path(HasMetadata object) {
    String group = object.getApiVersion().contains("/") ? "/apis/" : "/api/";
    return group
        + object.getApiVersion()
        + "/namespaces/"
        + namespace
        + "/"
        + object.getPlural()
        + "/"
        + object.getMetadata().getName();
  }
}
