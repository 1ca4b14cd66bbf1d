package dev.elected.group.leader;

import dev.elected.api.group.GroupEndpoint;
import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.PodHealth;
import dev.elected.candidacy.PodHttp;
import dev.elected.candidacy.Prober;
import dev.elected.candidacy.Probes;
import dev.elected.group.resources.AgentAccess;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Asks each pod's agent why it would not lead. The answers go only into status, so silence, as
 * under a NetworkPolicy, says nothing against a pod.
 */
public final class AgentSurvey implements AutoCloseable {
  public static final String STARTING = "is starting, and no agent answers yet";
  private static final Duration CYCLE = Duration.ofSeconds(7);
  private static final Duration TO_START = Duration.ofSeconds(20);

  private final int port;
  private final Prober prober;
  private final Runnable changed;
  private volatile String leader = "";
  private volatile Map<String, CallResult> failures = Map.of();

  AgentSurvey(Group group, Runnable changed, BooleanSupplier crowded) {
    this.port = group.spec().peerPort();
    this.changed = changed;
    this.prober = new Prober(this::ask, this::answered, crowded);
  }

  /** By identity. The leader is not asked, since its lease speaks for it. */
  Map<String, String> objections(List<GroupPod> pods, String leading) {
    leader = leading;
    prober.probe(pods.stream().filter(GroupPod::addressable).toList(), leading, CYCLE);
    Map<String, String> objections = new HashMap<>();
    for (GroupPod pod : pods) {
      CallResult failure = failures.get(pod.identity());
      boolean refused = failure != null && failure.outcome() == CallResult.Outcome.REFUSED;
      if (failure != null && !pod.identity().equals(leading)) {
        objections.put(pod.identity(), refused ? noAgent(pod) : failure.detail());
      }
    }
    return objections;
  }

  private String noAgent(GroupPod pod) {
    if (pod.serviceAccount().equals(AgentAccess.SHARED)) {
      return "runs as the ServiceAccount default, which gets no rights";
    } else if (!pod.hasToken()) {
      return "has no ServiceAccount token: set automountServiceAccountToken to true";
    }
    return Instant.parse(pod.origin().createdTime()).plus(TO_START).isAfter(Instant.now())
        ? STARTING
        : "has no agent on port " + port + ": add one with kubectl elected inject, or read its log";
  }

  private CallResult ask(GroupPod pod, Duration timeout) {
    if (pod.identity().equals(leader)) {
      return CallResult.PASSED;
    }
    try {
      var endpoint = new GroupEndpoint("/v1/eligibility", new IntOrString(port), "HTTP");
      PodHttp.Response answer = new PodHttp(pod, endpoint).get(timeout);
      String objection =
          answer.status() == 200 ? Json.parse(answer.body()).path("objection").asText() : "";
      return objection.isEmpty() ? CallResult.PASSED : CallResult.failed(objection);
    } catch (IOException | IllegalArgumentException e) {
      return Probes.failure(e).answered()
          ? new CallResult(CallResult.Outcome.REFUSED, "", null)
          : CallResult.PASSED;
    }
  }

  private void answered() {
    Map<String, CallResult> now = new HashMap<>();
    for (Map.Entry<String, PodHealth> one : prober.probeResults().health().entrySet()) {
      if (!one.getValue().last().passed() && !one.getValue().equals(PodHealth.UNKNOWN)) {
        now.put(one.getKey(), one.getValue().last());
      }
    }
    if (!now.equals(failures)) {
      failures = now;
      changed.run();
    }
  }

  @Override
  public void close() {
    prober.close();
  }
}
