package dev.elected.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.agent.http.Signature;
import dev.elected.api.group.GroupEndpoint;
import dev.elected.candidacy.CallResult;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.PodHttp;
import dev.elected.candidacy.Probes;
import dev.elected.election.PromiseRound;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** Calls the {@link PeerApi} of another agent. */
record PeerClient(GroupView view) {

  private static final int LONGEST_ANSWER = 256;

  CallResult askFitness(GroupPod peer, Duration timeout) {
    return ask(peer, PeerApi.FITNESS, Json.object().put("sentAt", System.nanoTime()), timeout);
  }

  CallResult askPromise(GroupPod peer, PromiseRound round) {
    ObjectNode request = Json.object().put("term", round.term()).put("sentAt", round.sentAt());
    return ask(
        peer, PeerApi.PROMISE, request.put("leaseMillis", round.lease().toMillis()), round.lease());
  }

  private CallResult ask(GroupPod peer, String path, ObjectNode request, Duration timeout) {
    try {
      byte[] key =
          view.key().orElseThrow(() -> new IOException("the group's key has not come yet"));
      String body = Json.write(request.put("to", peer.identity()));
      String signature = Signature.ofRequest(key, path, body);
      var endpoint =
          new GroupEndpoint(path, new IntOrString(view.group().spec().peerPort()), "HTTP");
      PodHttp.Response reply =
          new PodHttp(peer, endpoint)
              .post(Map.of(Signature.HEADER, signature), body, LONGEST_ANSWER, timeout);
      JsonNode signed = reply.status() == 200 ? Json.parse(reply.body()) : Json.object();
      String answer = signed.path("answer").asText();
      if (!Signature.same(
          signed.path("signature").asText(), Signature.ofAnswer(key, signature, answer))) {
        return CallResult.failed(
            "its agent gave HTTP " + reply.status() + " and no valid signature");
      }
      return answer.startsWith(PeerApi.YES)
          ? new CallResult(
              CallResult.Outcome.PASSED, "", Probes.number(answer.substring(PeerApi.YES.length())))
          : CallResult.failed("its agent declines");
    } catch (IOException | IllegalArgumentException e) {
      return Probes.failure(e);
    }
  }
}
