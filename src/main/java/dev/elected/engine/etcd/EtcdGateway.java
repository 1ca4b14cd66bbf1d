package dev.elected.engine.etcd;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.connect.ClientTls;
import dev.elected.connect.ConnectionSecret;
import dev.elected.connect.HostLookup;
import dev.elected.connect.JsonApi;
import dev.elected.connect.PlainJsonApi;
import dev.elected.support.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/** The JSON gateways of one cluster's members. It logs in when one of them asks for that. */
final class EtcdGateway {
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);
  private static final Pattern ASKS_FOR_USER =
      Pattern.compile(
          "user name is empty|user name not found|invalid auth token|permission denied|revision of auth store is old");

  private final Supplier<ConnectionSecret> cluster;
  private final Object loggingIn = new Object();
  private Map<ClientTls, SSLSocketFactory> sockets = Map.of();
  private volatile String token = "";

  EtcdGateway(Supplier<ConnectionSecret> cluster) {
    this.cluster = cluster;
  }

  /** Such a refusal changes nothing, so the call can be made again after a login. */
  static boolean asksForUser(String refusal) {
    return ASKS_FOR_USER.matcher(refusal).find();
  }

  /** Each turn is another member's. */
  JsonNode call(int turn, String path, JsonNode body) throws IOException {
    ConnectionSecret connection = cluster.get();
    String used = token;
    JsonApi.Reply reply = api(connection, turn, used).call("POST", path, body);
    if (reply.status() != 200 && asksForUser(reply.text())) {
      reply = api(connection, turn, tokenAfter(used, connection, turn)).call("POST", path, body);
    }
    return reply.json();
  }

  void stream(int turn, String path, JsonNode body, Consumer<JsonNode> lines) throws IOException {
    api(cluster.get(), turn, token).stream("POST", path, body, lines);
  }

  /** Checking a password is slow, so calls that are refused together share one login. */
  private String tokenAfter(String refused, ConnectionSecret connection, int turn)
      throws IOException {
    ConnectionSecret.Password login =
        connection
            .login()
            .orElseThrow(
                () ->
                    new IOException(
                        "it asks for a login, and the group has none yet. A store whose members take no TLS must be restarted first"));
    JsonNode request =
        Json.object().put("name", login.username()).put("password", login.password());
    synchronized (loggingIn) {
      if (token.equals(refused)) {
        JsonApi.Reply reply =
            api(connection, turn, "").call("POST", "/v3/auth/authenticate", request);
        token = reply.json().path("token").asText();
      }
      return token;
    }
  }

  private JsonApi api(ConnectionSecret connection, int turn, String authorization) {
    String[] urls = connection.endpoints().split(",", -1);
    Optional<SSLSocketFactory> secure = connection.tls().map(this::sockets);
    return new PlainJsonApi(
        urls[Math.floorMod(turn, urls.length)].strip(),
        call -> {
          HostLookup.await(call.getURL().getHost());
          if (call instanceof HttpsURLConnection https) {
            secure.ifPresent(https::setSSLSocketFactory);
            if (!authorization.isEmpty()) {
              call.setRequestProperty("Authorization", authorization);
            }
          }
        },
        LONGEST_SILENCE);
  }

  /** The JDK uses a connection again only under the very factory that made it. */
  private synchronized SSLSocketFactory sockets(ClientTls tls) {
    if (!sockets.containsKey(tls)) {
      sockets = Map.of(tls, tls.context().getSocketFactory());
    }
    return requireNonNull(sockets.get(tls));
  }
}
