package dev.elected.candidacy;

import dev.elected.api.group.ElectedGroupSpec;
import dev.elected.api.group.GroupEndpoint;
import dev.elected.api.group.GroupProbe;
import java.io.IOException;
import java.net.NoRouteToHostException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs a group's probe on one pod, and reads its load. */
public final class Probes {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]{1,2})?");

  private Probes() {}

  public static boolean wanted(ElectedGroupSpec spec) {
    return spec.probe() != null || spec.load() != null;
  }

  /** A load that cannot be read fails nothing: the pod only ranks behind those that have one. */
  public static CallResult run(ElectedGroupSpec spec, GroupPod pod, Duration timeout) {
    long began = System.nanoTime();
    CallResult result =
        spec.probe() == null ? CallResult.PASSED : probe(spec.probe(), Map.of(), pod, timeout);
    if (!result.passed() || spec.load() == null) {
      return result;
    }
    Duration left = timeout.minusNanos(System.nanoTime() - began);
    return readLoad(spec.load().httpGet(), pod, left);
  }

  public static @Nullable Double number(String text) {
    return NUMBER.matcher(text.strip()).matches() ? Double.valueOf(text.strip()) : null;
  }

  public static CallResult failure(Exception e) {
    String message = e.getMessage() == null ? e.toString() : e.getMessage();
    boolean silent =
        e instanceof SocketTimeoutException
            || e instanceof NoRouteToHostException
            || message.contains("unreachable");
    return silent ? CallResult.silent() : CallResult.failed(message);
  }

  public static CallResult probe(
      GroupProbe probe, Map<String, String> headers, GroupPod pod, Duration timeout) {
    try {
      if (probe.httpGet() != null) {
        int status = new PodHttp(pod, probe.httpGet()).status(headers, timeout);
        return status >= 200 && status < 400
            ? CallResult.PASSED
            : CallResult.failed("HTTP " + status);
      } else if (probe.grpc() != null) {
        return GrpcHealth.check(pod, probe.grpc(), timeout);
      } else if (probe.tcpSocket() != null) {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
          socket.connect(pod.at(pod.port(probe.tcpSocket().port())), (int) timeout.toMillis());
        }
      }
      return CallResult.PASSED;
    } catch (IOException | IllegalArgumentException e) {
      return failure(e);
    }
  }

  private static CallResult readLoad(GroupEndpoint endpoint, GroupPod pod, Duration timeout) {
    try {
      PodHttp.Response answer = new PodHttp(pod, endpoint).get(timeout);
      Double load = answer.status() / 100 == 2 ? number(answer.body()) : null;
      return new CallResult(CallResult.Outcome.PASSED, "", load);
    } catch (IOException | IllegalArgumentException e) {
      return failure(e).answered()
          ? CallResult.PASSED
          : new CallResult(CallResult.Outcome.LOAD_UNKNOWN, "", null);
    }
  }
}
