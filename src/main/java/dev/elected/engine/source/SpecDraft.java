package dev.elected.engine.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.elected.api.cluster.Auth;
import dev.elected.support.Json;
import java.util.ArrayList;
import java.util.List;

/** The spec that takes over from an old cluster, and what its author must be told. */
public final class SpecDraft {
  private final String name;
  private final ObjectNode spec;
  private final List<String> notCarried = new ArrayList<>();
  private final List<String> neededFirst = new ArrayList<>();
  private final ObjectNode chartValues = Json.object();

  /** For the cluster of that name, from a spec that has its engine, version and migrateFrom. */
  public SpecDraft(String name, ObjectNode spec) {
    this.name = name;
    this.spec = spec;
  }

  public ObjectNode spec() {
    return spec;
  }

  /** Such as 3.5. */
  public String minorRelease() {
    return spec.path("version").asText().replaceFirst("\\.\\d+$", "");
  }

  public void setting(String key, String value) {
    JsonNode typed =
        value.matches("true|false|0|[1-9]\\d{0,17}") ? Json.parse(value) : TextNode.valueOf(value);
    spec.withObjectProperty("config").set(key, typed);
  }

  public void jvmOption(String option) {
    spec.withArrayProperty("jvmOptions").add(option);
  }

  public ObjectNode pod() {
    return spec.withObject("/podTemplate/spec");
  }

  /** The name of the operator's copy of that Secret. */
  public String copyOf(String secret) {
    ArrayNode refs = spec.withArray("/migrateFrom/secretRefs");
    if (!refs.findValuesAsText("name").contains(secret)) {
      refs.addObject().put("name", secret);
    }
    return name + "-" + secret;
  }

  /** Gives the server that file too. Returns false if it comes from no Secret. */
  public boolean keepFile(OldPod old, String path) {
    Auth.SecretKey source = old.secrets().get(path);
    if (source == null) {
      return false;
    }
    String volume = "old-secret-" + (pod().path("volumes").size() + 1);
    pod()
        .withArrayProperty("volumes")
        .addObject()
        .put("name", volume)
        .putObject("secret")
        .put("secretName", copyOf(source.name()));
    ArrayNode containers = pod().withArrayProperty("containers");
    ObjectNode server =
        containers.isEmpty()
            ? containers.addObject().put("name", spec.path("engine").asText())
            : (ObjectNode) containers.get(0);
    server
        .withArrayProperty("volumeMounts")
        .addObject()
        .put("name", volume)
        .put("mountPath", path)
        .put("subPath", source.key());
    return true;
  }

  /** The new members' certificates must come from the CA that the clients trust. */
  public ObjectNode tls() {
    if (!spec.has("tls")) {
      String secret = spec.at("/migrateFrom/statefulSetRef/name").asText() + "-issuer";
      spec.withObject("/tls/caSecretRef").put("name", secret);
      neededFirst.add(
          "The CA that signed the old certificates, with its key: kubectl create secret tls %s --cert CA.crt --key CA.key. Or name a Secret that has it in spec.tls.caSecretRef."
              .formatted(secret));
    }
    return spec.withObjectProperty("tls");
  }

  public void notCarried(String what) {
    notCarried.add(what);
  }

  public void neededFirst(String what) {
    neededFirst.add(what);
  }

  /** Adds to the chart's extraEnvVars. */
  public void chartVariable(String variable, String value) {
    chartValues
        .withArrayProperty("extraEnvVars")
        .addObject()
        .put("name", variable)
        .put("value", value);
  }

  /** What the old release needs, if it is one of Bitnami's charts. */
  public ObjectNode chartValues() {
    return chartValues;
  }

  public List<String> notCarried() {
    return notCarried;
  }

  public List<String> neededFirst() {
    return neededFirst;
  }
}
