package dev.elected.candidacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.api.group.GroupEndpoint;
import dev.elected.connect.ClientTls;
import dev.elected.support.Threads;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import javax.net.ssl.SSLSocketFactory;
import org.apache.http.HttpException;
import org.apache.http.HttpResponse;
import org.apache.http.config.MessageConstraints;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.impl.DefaultBHttpClientConnection;
import org.apache.http.message.BasicHttpEntityEnclosingRequest;

/**
 * One HTTP call to a pod's own address, on a connection of its own. It follows no redirect, reads
 * little, and ends by its deadline however slowly the pod answers. The JDK's clients will not do:
 * they keep idle connections, which hold up a server that takes one at a time, and hide a server
 * that takes no more.
 */
public final class PodHttp {
  private static final int LONGEST_CONNECT_MILLIS = 2000;
  private static final int LONGEST_BODY = 256;
  private static final MessageConstraints LIMITS =
      MessageConstraints.custom().setMaxLineLength(16 * 1024).setMaxHeaderCount(1000).build();

  /** A pod is dialled by an address that no certificate names, so like a kubelet we check none. */
  private static final class AnyCertificate {
    static final SSLSocketFactory SOCKETS =
        ClientTls.context(null, InsecureTrustManagerFactory.INSTANCE).getSocketFactory();
  }

  /** A status code and the start of the body. */
  public record Response(int status, String body) {}

  private final InetSocketAddress address;
  private final GroupEndpoint endpoint;
  private final Socket socket = new Socket(Proxy.NO_PROXY);
  private volatile boolean aborted;

  public PodHttp(GroupPod pod, GroupEndpoint endpoint) {
    this.address = pod.at(pod.port(endpoint.port()));
    this.endpoint = endpoint;
  }

  /** The status alone, for an endpoint whose body may be endless. */
  int status(Map<String, String> headers, Duration timeout) throws IOException {
    return exchange("GET", headers, "", 0, timeout).status();
  }

  public Response get(Duration timeout) throws IOException {
    return exchange("GET", Map.of(), "", LONGEST_BODY, timeout);
  }

  public Response post(Map<String, String> headers, String json, int wanted, Duration timeout)
      throws IOException {
    return exchange("POST", headers, json, wanted, timeout);
  }

  /** Whether the pod accepted the connection. */
  boolean connected() {
    return socket.isConnected();
  }

  void abort() {
    aborted = true;
    try {
      socket.close();
    } catch (IOException e) {
      // It is of no more use either way.
    }
  }

  private Response exchange(
      String method, Map<String, String> headers, String json, int wanted, Duration timeout)
      throws IOException {
    String ip = address.getHostString();
    var request = new BasicHttpEntityEnclosingRequest(method, endpoint.path());
    request.addHeader("Host", (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + address.getPort());
    Map.of("User-Agent", "elected", "Accept", "*/*", "Connection", "close")
        .forEach(request::addHeader);
    headers.forEach(request::setHeader);
    if (!json.isEmpty()) {
      request.setEntity(new ByteArrayEntity(json.getBytes(UTF_8)));
      request.addHeader("Content-Type", "application/json");
      request.addHeader("Content-Length", Long.toString(request.getEntity().getContentLength()));
    }
    Future<?> deadline = Threads.after(timeout, this::abort);
    try (socket) {
      socket.connect(address, LONGEST_CONNECT_MILLIS);
      var connection = new DefaultBHttpClientConnection(1024, null, null, LIMITS);
      connection.bind(
          endpoint.scheme().equals("HTTPS")
              ? AnyCertificate.SOCKETS.createSocket(socket, ip, address.getPort(), true)
              : socket);
      connection.sendRequestHeader(request);
      connection.sendRequestEntity(request);
      connection.flush();
      return receive(connection, wanted);
    } catch (HttpException e) {
      throw new IOException("the answer is not HTTP", e);
    } catch (IOException e) {
      throw aborted ? new SocketTimeoutException("timed out") : e;
    } finally {
      deadline.cancel(false);
    }
  }

  /** Skips interim responses, with which a slow hook may keep its connection alive. */
  private static Response receive(DefaultBHttpClientConnection connection, int wanted)
      throws IOException, HttpException {
    HttpResponse response = connection.receiveResponseHeader();
    while (response.getStatusLine().getStatusCode() < 200) {
      response = connection.receiveResponseHeader();
    }
    int status = response.getStatusLine().getStatusCode();
    if (wanted == 0 || status == 204) {
      return new Response(status, "");
    }
    connection.receiveResponseEntity(response);
    return new Response(
        status, new String(response.getEntity().getContent().readNBytes(wanted), UTF_8));
  }
}
