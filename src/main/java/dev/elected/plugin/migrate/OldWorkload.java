package dev.elected.plugin.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.cluster.Auth;
import dev.elected.engine.Engine;
import dev.elected.engine.all.Engines;
import dev.elected.engine.source.OldPod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The old StatefulSet, with the server's container and what configures that. */
public record OldWorkload(JsonNode set, Engine engine, JsonNode server, OldPod pod) {

  /** Throws an IllegalArgumentException if it runs nothing that can be taken over. */
  public static OldWorkload read(JsonNode set, Optional<String> engineName, ObjectReader objects) {
    List<OldWorkload> found = new ArrayList<>();
    for (JsonNode container : set.at("/spec/template/spec/containers")) {
      OldPod pod = podOf(set, container, objects);
      Engines.all().stream()
          .filter(engine -> engine.sourceReader().isPresent())
          .filter(
              engine ->
                  engineName
                      .map(engine.name()::equalsIgnoreCase)
                      .orElseGet(() -> engine.sourceReader().get().recognises(pod)))
          .forEach(engine -> found.add(new OldWorkload(set, engine, container, pod)));
    }
    // An exporter beside the server is named after it too, and has no disk.
    return found.stream()
        .max(Comparator.comparing(OldWorkload::hasDisk))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "statefulset/%s does not seem to run ZooKeeper or etcd, and nothing else can be taken over; if it does, say which with --engine"
                        .formatted(set.at("/metadata/name").asText())));
  }

  private boolean hasDisk() {
    return server.path("volumeMounts").findValuesAsText("name").stream()
        .anyMatch(
            name ->
                set.at("/spec/volumeClaimTemplates")
                    .valueStream()
                    .anyMatch(claim -> claim.at("/metadata/name").asText().equals(name)));
  }

  public String name() {
    return set.at("/metadata/name").asText();
  }

  public String firstPod() {
    return firstPodOf(set);
  }

  private static String firstPodOf(JsonNode set) {
    return set.at("/metadata/name").asText() + "-" + set.at("/spec/ordinals/start").asInt();
  }

  public int clientPort() {
    return server
        .path("ports")
        .valueStream()
        .filter(port -> port.path("name").asText().matches("(tcp-)?client"))
        .map(port -> port.path("containerPort").asInt())
        .findFirst()
        .orElse(engine.clientPort());
  }

  /** The Kubernetes cluster's, as the old one's settings have it. */
  String domain() {
    return pod.host().replaceFirst(".*?\\.svc\\.", "");
  }

  private static OldPod podOf(JsonNode set, JsonNode container, ObjectReader objects) {
    Map<String, String> variables = new TreeMap<>();
    Map<String, Auth.SecretKey> secrets = new TreeMap<>();
    readVariables(container, objects, variables, secrets);
    List<String> texts = new ArrayList<>();
    texts.add(
        Stream.concat(container.path("command").valueStream(), container.path("args").valueStream())
            .map(JsonNode::asText)
            .collect(Collectors.joining(" ")));
    for (JsonNode mount : container.path("volumeMounts")) {
      set.at("/spec/template/spec/volumes")
          .valueStream()
          .filter(volume -> volume.path("name").equals(mount.path("name")))
          .flatMap(
              volume ->
                  Stream.concat(Stream.of(volume), volume.at("/projected/sources").valueStream()))
          .forEach(source -> readMount(mount, source, objects, texts, secrets));
    }
    String domain =
        Pattern.compile("\\.svc\\.([a-z0-9][-.a-z0-9]*[a-z0-9])")
            .matcher(variables + " " + texts)
            .results()
            .map(found -> found.group(1))
            .findFirst()
            .orElse("cluster.local");
    String host =
        String.join(
            ".",
            firstPodOf(set),
            set.at("/spec/serviceName").asText(),
            set.at("/metadata/namespace").asText(),
            "svc",
            domain);
    return new OldPod(
        host,
        set.at("/spec/replicas").asInt(),
        container.path("image").asText(),
        variables,
        texts,
        container.path("volumeMounts").findValuesAsText("mountPath"),
        secrets);
  }

  private static void readVariables(
      JsonNode container,
      ObjectReader objects,
      Map<String, String> variables,
      Map<String, Auth.SecretKey> secrets) {
    for (JsonNode all : container.path("envFrom")) {
      String prefix = all.path("prefix").asText();
      String secret = all.at("/secretRef/name").asText();
      data(objects, "configmap", all.at("/configMapRef/name").asText())
          .forEach((key, value) -> variables.put(prefix + key, value));
      data(objects, "secret", secret)
          .keySet()
          .forEach(key -> secrets.put(prefix + key, new Auth.SecretKey(secret, key)));
    }
    for (JsonNode one : container.path("env")) {
      String name = one.path("name").asText();
      JsonNode secret = one.at("/valueFrom/secretKeyRef");
      JsonNode map = one.at("/valueFrom/configMapKeyRef");
      if (secret.isObject()) {
        secrets.put(
            name, new Auth.SecretKey(secret.path("name").asText(), secret.path("key").asText()));
      } else if (map.isObject()) {
        variables.put(
            name,
            data(objects, "configmap", map.path("name").asText())
                .getOrDefault(map.path("key").asText(), ""));
      } else if (!one.has("valueFrom")) {
        variables.put(name, one.path("value").asText());
      }
    }
  }

  private static void readMount(
      JsonNode mount,
      JsonNode source,
      ObjectReader objects,
      List<String> texts,
      Map<String, Auth.SecretKey> secrets) {
    texts.addAll(data(objects, "configmap", source.at("/configMap/name").asText()).values());
    String secret = source.at("/secret/secretName").asText(source.at("/secret/name").asText());
    Map<String, String> keysByFile = new TreeMap<>();
    source
        .at("/secret/items")
        .forEach(item -> keysByFile.put(item.path("path").asText(), item.path("key").asText()));
    if (keysByFile.isEmpty()) {
      data(objects, "secret", secret).keySet().forEach(key -> keysByFile.put(key, key));
    }
    String at = mount.path("mountPath").asText().replaceFirst("/+$", "");
    keysByFile.forEach(
        (file, key) -> {
          if (mount.path("subPath").asText(file).equals(file)) {
            secrets.put(
                mount.has("subPath") ? at : at + "/" + file, new Auth.SecretKey(secret, key));
          }
        });
  }

  private static Map<String, String> data(ObjectReader objects, String kind, String name) {
    return name.isEmpty()
        ? Map.of()
        : objects
            .get(kind, name)
            .path("data")
            .propertyStream()
            .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
  }
}
