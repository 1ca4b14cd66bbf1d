package dev.elected.e2e.user;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.Map;
import java.util.Optional;

/** An ElectedUser, through its public names alone. */
public record User(String namespace, String name) {

  /** Applies it with those further spec fields, in YAML. */
  public static User apply(Scene scene, String name, Cluster cluster, String spec) {
    scene.apply(manifest(name, cluster, spec));
    return new User(scene.namespace(), name);
  }

  public static String manifest(String name, Cluster cluster, String spec) {
    return Kube.yaml(
            "{apiVersion: elected.dev/v1, kind: ElectedUser, metadata: {name: %s}, spec: {clusterRef: {name: %s, namespace: %s}, %s}}"
                .formatted(name, cluster.name(), cluster.namespace(), spec))
        .toString();
  }

  public Resource<GenericKubernetesResource> resource() {
    return Kube.custom("ElectedUser", namespace, name);
  }

  public Status status() {
    return new Status(Kube.json(resource().require()));
  }

  public void edit(String spec) {
    Kube.merge(resource(), "spec: {" + spec + "}");
  }

  /** Returns its Secret. */
  public Map<String, String> awaitReady() {
    Wait.untilAsserted(
        this + " to be Ready", () -> assertThat(status().is("Ready")).as("%s", status()).isTrue());
    return secret();
  }

  public Map<String, String> secret() {
    return Kube.secret(namespace, status().at("/binding/name").asText());
  }

  /** Returns the condition's message. */
  public String awaitStalled(String reason) {
    Wait.untilAsserted(
        this + " to be Stalled",
        () ->
            assertThat(status().condition("Stalled").reason())
                .as("%s", status())
                .isEqualTo(reason));
    return status().condition("Stalled").message();
  }

  /** Returns its Secret, once that key has another value than in the earlier one. */
  public Map<String, String> awaitNew(String key, Map<String, String> earlier) {
    return Wait.forValue(
        this + " to get a new " + key,
        () ->
            Optional.of(secret())
                .filter(now -> now.containsKey(key) && !now.get(key).equals(earlier.get(key))));
  }

  public String path() {
    return "/" + namespace + "/" + name;
  }
}
