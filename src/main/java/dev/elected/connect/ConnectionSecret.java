package dev.elected.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What a cluster's connection Secret, or a user's, tells a client.
 *
 * @param login only ever together with TLS
 * @param hasUsers the cluster has, or is about to have, {@code spec.auth}
 */
public record ConnectionSecret(
    String endpoints, Optional<ClientTls> tls, Optional<Password> login, boolean hasUsers) {

  /** The key that the connection Secret of a cluster with users has. */
  public static final String AUTH = "auth";

  /** The key of a user's Secret with the endpoints for TLS, which every member then takes. */
  public static final String TLS_ENDPOINTS = "tls-endpoints";

  /** A user's name and password. */
  public record Password(String username, String password) {
    @Override
    public String toString() {
      return username;
    }
  }

  public static ConnectionSecret in(JsonNode secret) {
    Map<String, String> content = new HashMap<>();
    for (var entry : secret.path("data").properties()) {
      byte[] bytes = Base64.getDecoder().decode(entry.getValue().asText());
      content.put(entry.getKey(), new String(bytes, UTF_8));
    }
    return of(content);
  }

  public static ConnectionSecret of(Map<String, String> content) {
    return new ConnectionSecret(
        content.getOrDefault(TLS_ENDPOINTS, content.getOrDefault("endpoints", "")),
        ClientTls.of(content),
        Optional.ofNullable(content.get("password"))
            .filter(unused -> content.containsKey(TLS_ENDPOINTS))
            .map(password -> new Password(content.getOrDefault("username", ""), password)),
        content.containsKey(AUTH));
  }
}
