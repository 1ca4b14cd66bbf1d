package dev.elected.candidacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.api.GroupEndpoint;
import dev.elected.support.Threads;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;

/**
 * One HTTP call to a pod's own address, on a connection of its own. It follows no redirect, reads
 * little, and ends by its deadline however slowly the pod answers. The JDK's clients will not do:
 * they keep idle connections, which hold up a server that takes one at a time, and hide a server
 * that takes no more.
 */
public final class PodHttp {
  private static final int LONGEST_CONNECT_MILLIS = 2000;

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
  int status(Duration timeout) throws IOException {
    return exchange(head("GET") + "\r\n", 0, timeout).status();
  }

  Response get(Duration timeout) throws IOException {
    return exchange(head("GET") + "\r\n", HttpAnswers.LONGEST_BODY, timeout);
  }

  public Response post(Map<String, String> headers, String json, int wanted, Duration timeout)
      throws IOException {
    var request = new StringBuilder(head("POST"));
    headers.forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
    request.append(
        "Content-Type: application/json\r\nContent-Length: " + json.getBytes(UTF_8).length);
    return exchange(request + "\r\n\r\n" + json, wanted, timeout);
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

  private String head(String method) {
    String ip = address.getHostString();
    String host = (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + address.getPort();
    return method
        + " "
        + endpoint.path()
        + " HTTP/1.1\r\nHost: "
        + host
        + "\r\nUser-Agent: elected\r\nAccept: */*\r\nConnection: close\r\n";
  }

  private Response exchange(String request, int wanted, Duration timeout) throws IOException {
    Future<?> deadline = Threads.after(timeout, this::abort);
    try (socket) {
      socket.connect(address, LONGEST_CONNECT_MILLIS);
      Socket channel = endpoint.scheme().equals("HTTPS") ? AnyCertificate.over(socket) : socket;
      channel.getOutputStream().write(request.getBytes(UTF_8));
      return HttpAnswers.read(new BufferedInputStream(channel.getInputStream(), 1024), wanted);
    } catch (IOException e) {
      throw aborted ? new SocketTimeoutException("timed out") : e;
    } finally {
      deadline.cancel(false);
    }
  }
}
