package dev.elected.candidacy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** What one group writes on a pod: two labels and two annotations. Empty or 0 is absent. */
public record RoleLabels(String role, int id, String leader, long term) {
  public static final RoleLabels NONE = new RoleLabels("", 0, "", 0);
  public static final String LEADER = "leader";
  public static final String FOLLOWER = "follower";

  public static String roleLabel(String group) {
    return "role.elected.dev/" + group;
  }

  public static String idLabel(String group) {
    return "id.elected.dev/" + group;
  }

  static RoleLabels on(JsonNode metadata, String group) {
    JsonNode labels = metadata.path("labels");
    JsonNode annotations = metadata.path("annotations");
    String id = labels.path(idLabel(group)).asText();
    String term = annotations.path("term.elected.dev/" + group).asText();
    return new RoleLabels(
        labels.path(roleLabel(group)).asText(),
        id.matches("[0-9]{1,3}") ? Integer.parseInt(id) : 0,
        annotations.path("leader.elected.dev/" + group).asText(),
        term.matches("[0-9]{1,15}") ? Long.parseLong(term) : 0);
  }

  public boolean leads() {
    return role.equals(LEADER);
  }

  /** With an empty value for each that is to be absent. */
  public Map<String, String> labels(String group) {
    return Map.of(roleLabel(group), role, idLabel(group), id == 0 ? "" : Integer.toString(id));
  }

  public Map<String, String> annotations(String group) {
    return Map.of(
        "leader.elected.dev/" + group,
        leader,
        "term.elected.dev/" + group,
        term == 0 ? "" : Long.toString(term));
  }
}
