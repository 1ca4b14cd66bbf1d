package dev.elected.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The acknowledgement of an {@link ActionRequest}. Its token does not run again. */
public record ActionStatus(
    @JsonPropertyDescription("The action: restart, switchover, replace, recover or reset-roster.")
        String name,
    @JsonPropertyDescription("The token of the latest request.") String token,
    @JsonPropertyDescription("Accepted or Refused.") String result,
    @JsonPropertyDescription("What is being done, or why not.") String message) {

  public static ActionStatus accepted(ActionRequest request, String message) {
    return new ActionStatus(request.name(), request.token(), "Accepted", message);
  }

  public static ActionStatus refused(ActionRequest request, String message) {
    return new ActionStatus(request.name(), request.token(), "Refused", message);
  }

  public boolean answers(ActionRequest request) {
    return name.equals(request.name()) && token.equals(request.token());
  }
}
