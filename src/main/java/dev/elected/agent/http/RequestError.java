package dev.elected.agent.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.Conditions;
import dev.elected.election.LostLeadershipException;
import dev.elected.election.StoreException;
import dev.elected.support.Json;
import java.util.Locale;

/** Why a caller's request was not carried out, the same over HTTP and on a controller's stdin. */
public final class RequestError extends RuntimeException {
  public enum Code {
    BAD_REQUEST(400),
    UNAUTHENTICATED(401),
    NOT_FOUND(404),
    METHOD_NOT_ALLOWED(405),
    LOST_LEADERSHIP(409),
    EXPECTATION_FAILED(412),
    TOO_LARGE(413),
    UNAVAILABLE(503),
    OUTCOME_UNKNOWN(504);

    final int status;

    Code(int status) {
      this.status = status;
    }
  }

  final Code kind;

  public RequestError(Code kind, String message) {
    super(message);
    this.kind = kind;
  }

  public static RequestError bad(String message) {
    return new RequestError(Code.BAD_REQUEST, message);
  }

  public static RequestError unavailable(String message) {
    return new RequestError(Code.UNAVAILABLE, message);
  }

  /** Throws the exception again if it is no refusal but a fault of ours. */
  public static RequestError of(RuntimeException e) {
    if (e instanceof RequestError refusal) {
      return refusal;
    } else if (e instanceof LostLeadershipException) {
      return new RequestError(Code.LOST_LEADERSHIP, String.valueOf(e.getMessage()));
    } else if (e instanceof StoreException) {
      return new RequestError(Code.OUTCOME_UNKNOWN, String.valueOf(e.getMessage()));
    }
    throw e;
  }

  public ObjectNode json() {
    return Json.object()
        .put("error", kind.name().toLowerCase(Locale.ROOT).replace('_', '-'))
        .put("message", Conditions.oneLine(String.valueOf(getMessage())));
  }
}
