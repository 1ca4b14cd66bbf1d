package dev.elected.candidacy;

import java.util.Map;

/** What one group writes on a pod: two labels and two annotations. Empty or 0 is absent. */
public record RoleLabels(String role, int id, String leader, long term) {
  public static final RoleLabels NONE = new RoleLabels("", 0, "", 0);
  public static final String LEADER = "leader";
  public static final String FOLLOWER = "follower";
  private static final String LEADER_OF = "leader.elected.dev/";
  private static final String TERM_OF = "term.elected.dev/";

  public static String roleLabel(String group) {
    return "role.elected.dev/" + group;
  }

  public static String idLabel(String group) {
    return "id.elected.dev/" + group;
  }

  /** Whether some group writes it. */
  public static boolean isAnnotation(String key) {
    return key.startsWith(LEADER_OF) || key.startsWith(TERM_OF);
  }

  public static RoleLabels on(
      Map<String, String> labels, Map<String, String> annotations, String group) {
    String id = labels.getOrDefault(idLabel(group), "");
    String term = annotations.getOrDefault(TERM_OF + group, "");
    return new RoleLabels(
        labels.getOrDefault(roleLabel(group), ""),
        id.matches("[0-9]{1,3}") ? Integer.parseInt(id) : 0,
        annotations.getOrDefault(LEADER_OF + group, ""),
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
    return Map.of(LEADER_OF + group, leader, TERM_OF + group, term == 0 ? "" : Long.toString(term));
  }
}
