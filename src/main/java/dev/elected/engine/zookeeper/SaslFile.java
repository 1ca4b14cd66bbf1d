package dev.elected.engine.zookeeper;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.engine.Release;
import dev.elected.engine.source.OldPod;
import dev.elected.engine.source.SpecDraft;
import java.util.stream.Stream;

/**
 * Carries over the SASL logins of Bitnami's chart. An init container writes them to a JAAS file, so
 * that no password is in the spec.
 */
record SaslFile(OldPod pod, SpecDraft draft) {
  private static final String SCRIPT =
      """
      section() { echo "$1 { org.apache.zookeeper.server.auth.DigestLoginModule required $2; };"; }
      users() {
        IFS=';, ' read -ra names <<<"$1"
        IFS=';, ' read -ra passwords <<<"$2"
        for i in "${!names[@]}"; do printf 'user_%s="%s" ' "${names[i]}" "${passwords[i]}"; done
      }
      {
        [ -z "$SERVER_USERS" ] || section Server "`users "$SERVER_USERS" "$SERVER_PASSWORDS"`"
        [ -z "$QUORUM_SERVER_USERS" ] || section QuorumServer "`users "$QUORUM_SERVER_USERS" "$QUORUM_SERVER_PASSWORDS"`"
        [ -z "$QUORUM_LEARNER_USER" ] || section QuorumLearner "username=\\"$QUORUM_LEARNER_USER\\" password=\\"$QUORUM_LEARNER_PASSWORD\\""
      } >/tmp/jaas.conf
      """;

  void carryOver() {
    boolean clients = pod.isOn("ZOO_ENABLE_AUTH");
    boolean peers = pod.isOn("ZOO_ENABLE_QUORUM_AUTH");
    if (!clients && !peers) {
      return;
    }
    ObjectNode container =
        draft
            .pod()
            .withArrayProperty("initContainers")
            .addObject()
            .put("name", "sasl-logins")
            .put(
                "image",
                new ZooKeeper()
                    .image(Release.parse(draft.spec().path("version").asText()).orElseThrow()));
    container.putArray("command").add("bash").add("-c").add(SCRIPT);
    container.putArray("volumeMounts").addObject().put("name", "tmp").put("mountPath", "/tmp");
    container
        .putObject("securityContext")
        .put("allowPrivilegeEscalation", false)
        .putObject("capabilities")
        .putArray("drop")
        .add("ALL");
    draft.jvmOption("-Djava.security.auth.login.config=/tmp/jaas.conf");
    // Under it, some releases refuse the one SASL mechanism that takes a password.
    draft.setting("fips-mode", "false");
    if (clients) {
      draft.setting(
          "authProvider.1", "org.apache.zookeeper.server.auth.SASLAuthenticationProvider");
      pass(container, "SERVER_USERS", "SERVER_PASSWORDS");
    }
    if (peers) {
      Stream.of("enableSasl", "learnerRequireSasl", "serverRequireSasl")
          .forEach(key -> draft.setting("quorum.auth." + key, "true"));
      pass(container, "QUORUM_SERVER_USERS", "QUORUM_SERVER_PASSWORDS");
      pass(container, "QUORUM_LEARNER_USER", "QUORUM_LEARNER_PASSWORD");
    }
  }

  private void pass(ObjectNode container, String users, String passwords) {
    ArrayNode env = container.withArrayProperty("env");
    env.addObject().put("name", users).put("value", pod.variable("ZOO_" + users));
    pod.secret("ZOO_" + passwords)
        .ifPresentOrElse(
            secret ->
                env.addObject()
                    .put("name", passwords)
                    .withObject("/valueFrom/secretKeyRef")
                    .put("name", draft.copyOf(secret.name()))
                    .put("key", secret.key()),
            () ->
                draft.notCarried(
                    "ZOO_%s, which is in no Secret. Give the init container sasl-logins the variable %s."
                        .formatted(passwords, passwords)));
  }
}
