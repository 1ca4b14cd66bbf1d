package dev.elected.e2e.support;

import static dev.elected.e2e.support.Kube.API;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An ElectedCluster, through its public names alone. Every reading is fresh from the API server.
 */
public record Cluster(Engine engine, String namespace, String name) {
  public static final String LABEL = "elected.dev/cluster";

  /** The acknowledgement of a one-off action. */
  public record Answer(String result, String message) {
    public void accepted() {
      assertThat(result).as(message).isEqualTo("Accepted");
    }
  }

  public Resource<GenericKubernetesResource> resource() {
    return Kube.custom("ElectedCluster", namespace, name);
  }

  public Status status() {
    return new Status(Kube.json(resource().require()));
  }

  /** Merges fields, in YAML, into the spec. Null removes one. */
  public void edit(String spec) {
    Kube.merge(resource(), "spec: {" + spec + "}");
  }

  public void scale(int replicas) {
    kubectl("scale", "ec", name, "--replicas=" + replicas).succeeded();
  }

  public Command kubectl(String... arguments) {
    return Kube.kubectl(
        Stream.concat(Stream.of("--namespace", namespace), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** Sets the action's annotation to a new token and the arguments, and returns the token. */
  public String request(String action, String... arguments) {
    String token = "t" + UUID.randomUUID().toString().substring(0, 8);
    String value =
        Stream.concat(Stream.of(token), Stream.of(arguments)).collect(Collectors.joining(","));
    Kube.merge(
        resource(), "metadata: {annotations: {elected.dev/%s: '%s'}}".formatted(action, value));
    return token;
  }

  public Answer awaitAnswer(String token) {
    JsonNode answer =
        await("to answer " + token, status -> status.action(token).isPresent())
            .action(token)
            .orElseThrow();
    return new Answer(answer.path("result").asText(), answer.path("message").asText());
  }

  public Answer ask(String action, String... arguments) {
    return awaitAnswer(request(action, arguments));
  }

  public Answer askToReplace(int id, String... more) {
    Stream<String> named =
        Stream.of(
            "member=" + id,
            "uid=" + Kube.uid(resource().require()),
            "incarnation=" + status().incarnation());
    return ask("replace", Stream.concat(named, Stream.of(more)).toArray(String[]::new));
  }

  public Answer askToRecover() {
    return ask(
        "recover",
        "uid=" + Kube.uid(resource().require()),
        "incarnation=" + status().incarnation());
  }

  /** Returns the first status that passes. */
  public Status await(String what, Predicate<Status> test) {
    return Wait.forValue(this + " " + what, () -> Optional.of(status()).filter(test));
  }

  /** Waits for the condition to have the reason, and returns its message. */
  public String awaitReason(String type, String reason) {
    return await(
            "to be %s for %s".formatted(type, reason),
            status -> status.condition(type).reason().equals(reason))
        .condition(type)
        .message();
  }

  /** Waits until status says Ready for this generation, and Kubernetes agrees about the pods. */
  public Status awaitReady() {
    return await(
        "to be Ready",
        status -> {
          if (!status.is("Ready") || status.replicas() != status.wantedReplicas()) {
            return false;
          }
          List<Pod> pods = pods();
          return pods.size() == status.replicas() && pods.stream().allMatch(Pods::isReady);
        });
  }

  /** Waits for each member of a move in turn, since each is as much work as another change. */
  public void awaitMoves() {
    JsonNode move =
        await("to see its spec", status -> !status.condition("Ready").reason().isEmpty())
            .at("/move/waitingIDs");
    while (!move.isMissingNode()) {
      JsonNode waiting = move;
      move =
          await(
                  "to move one of " + waiting,
                  status -> !status.at("/move/waitingIDs").equals(waiting))
              .at("/move/waitingIDs");
    }
  }

  /** Like {@link #awaitReady}, but not fooled by a status from before a fault. */
  public Status awaitRecovery() {
    status().wantedIds().forEach(this::keysOn);
    return awaitReady();
  }

  /** Waits until status, the labels and the leader Service name one leader, in a later term. */
  public Status awaitLeaderAfter(long term) {
    return await(
        "to route to a leader after term " + term,
        status ->
            status.term() > term
                && status.is("LeaderElected")
                && podsInRole("leader").equals(List.of(status.leaderPod()))
                && Kube.podsBehind(namespace, name + "-leader")
                    .equals(List.of(status.leaderPod())));
  }

  /** What the member holds, once it serves. */
  public Set<String> keysOn(int id) {
    return Wait.forValue(
        podName(id) + " to serve",
        () ->
            Optional.ofNullable(podResource(id).get())
                .filter(Pods::isReady)
                .map(
                    pod -> {
                      try (Store store = engine.connect(pod)) {
                        return store.keys();
                      }
                    }));
  }

  /** Signals the member's server, after waiting for one if it is between two lives. */
  public Pod signalOnceRunning(int id, String signal) {
    return Wait.forValue(
        podName(id) + " to run",
        () ->
            Optional.ofNullable(podResource(id).get())
                .filter(
                    pod ->
                        !pod.isMarkedForDeletion()
                            && Pods.isRunning(pod)
                            && Sandbox.signal(pod, signal).exitCode() == 0));
  }

  /** Runs a Bash script in the member's pod. */
  public Command shell(int id, String script) {
    return kubectl("exec", podName(id), "--", "bash", "-c", script);
  }

  public String podName(int id) {
    return name + "-" + id;
  }

  public Resource<Pod> podResource(int id) {
    return API.pods().inNamespace(namespace).withName(podName(id));
  }

  public Pod pod(int id) {
    return podResource(id).require();
  }

  /** The member's pod, after waiting for one if it is between two. */
  public Pod awaitPod(int id) {
    return Wait.forValue(
        podName(id) + " to exist", () -> Optional.ofNullable(podResource(id).get()));
  }

  public List<Pod> pods() {
    return API.pods().inNamespace(namespace).withLabel(LABEL, name).list().getItems();
  }

  public List<String> podsInRole(String role) {
    return pods().stream()
        .filter(pod -> role.equals(pod.getMetadata().getLabels().get("elected.dev/role")))
        .map(Pods::name)
        .toList();
  }

  /** Each pod's {@link Pods#life}, by name. */
  public Map<String, String> lives() {
    return pods().stream().collect(Collectors.toMap(Pods::name, Pods::life));
  }

  public SharedIndexInformer<Pod> watchPods(Consumer<Pod> seen) {
    return API.pods().inNamespace(namespace).withLabel(LABEL, name).inform(new Changes<>(seen));
  }

  public Resource<PersistentVolumeClaim> claim(int id) {
    return API.persistentVolumeClaims().inNamespace(namespace).withName("data-" + podName(id));
  }

  public Resource<PersistentVolumeClaim> logClaim(int id) {
    return API.persistentVolumeClaims().inNamespace(namespace).withName("log-" + podName(id));
  }

  /** Each claim's UID, by name. */
  public Map<String, String> claims() {
    return API
        .persistentVolumeClaims()
        .inNamespace(namespace)
        .withLabel(LABEL, name)
        .list()
        .getItems()
        .stream()
        .collect(Collectors.toMap(claim -> claim.getMetadata().getName(), Kube::uid));
  }

  public String secret(String suffix, String key) {
    Secret secret = API.secrets().inNamespace(namespace).withName(name + "-" + suffix).require();
    return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
  }

  /** All of the connection Secret. */
  public Map<String, String> connection() {
    return Kube.secret(namespace, name + "-connection");
  }

  /** All of root's Secret. */
  public Map<String, String> root() {
    return Kube.secret(namespace, name + "-root-user");
  }

  /** The connection string that a cluster of this size should have. */
  public String endpointsFor(int size) {
    return IntStream.rangeClosed(1, size)
        .mapToObj(
            id ->
                "%s%s.%s.svc.%s:%d"
                    .formatted(
                        engine.scheme(), podName(id), namespace, Settings.DOMAIN, engine.port()))
        .collect(Collectors.joining(","));
  }

  public List<Event> events() {
    return API.v1()
        .events()
        .inNamespace(namespace)
        .withField("involvedObject.uid", Kube.uid(resource().require()))
        .list()
        .getItems();
  }

  public void awaitEvents(String type, String... reasons) {
    Wait.untilAsserted(
        this + "'s Events",
        () ->
            assertThat(events())
                .filteredOn(event -> event.getType().equals(type))
                .extracting(Event::getReason)
                .contains(reasons));
  }

  /** Deletes the resource, and returns once its pods are gone too. */
  public void delete() {
    resource().delete();
    Wait.until(this + " to go", () -> resource().get() == null && pods().isEmpty());
  }

  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
