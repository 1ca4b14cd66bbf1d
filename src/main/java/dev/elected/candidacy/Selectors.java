package dev.elected.candidacy;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.group.GroupSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Writes a selector as text, refusing any key or value that would read as more than itself. */
public final class Selectors {
  private static final String NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
  private static final Pattern KEY = Pattern.compile("([a-z0-9][-a-z0-9.]{0,252}/)?" + NAME);
  private static final Pattern VALUE = Pattern.compile("(" + NAME + ")?");

  private Selectors() {}

  /** Throws IllegalArgumentException, naming the part that is wrong. */
  public static String text(Group group) {
    GroupSelector selector = group.spec().selector();
    List<String> parts = new ArrayList<>();
    new TreeMap<>(requireNonNullElse(selector.matchLabels(), Map.<String, String>of()))
        .forEach((key, value) -> parts.add(key(key, group) + "=" + checked(VALUE, value, "value")));
    for (var one :
        requireNonNullElse(selector.matchExpressions(), List.<GroupSelector.Expression>of())) {
      List<String> values = requireNonNullElse(one.values(), List.of());
      values.forEach(value -> checked(VALUE, value, "value"));
      String key = key(one.key(), group);
      parts.add(
          switch (one.operator()) {
            case "In" -> key + " in (" + String.join(",", values) + ")";
            case "NotIn" -> key + " notin (" + String.join(",", values) + ")";
            case "Exists" -> key;
            default -> "!" + key;
          });
    }
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("spec.selector is empty");
    }
    return String.join(",", parts);
  }

  private static String key(String key, Group group) {
    if (key.equals(RoleLabels.roleLabel(group.name()))
        || key.equals(RoleLabels.idLabel(group.name()))) {
      throw new IllegalArgumentException("spec.selector uses " + key + ", which this group sets");
    }
    return checked(KEY, key, "key");
  }

  private static String checked(Pattern form, String text, String what) {
    if (!form.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "spec.selector has \"%s\", which is not a label's %s".formatted(text, what));
    }
    return text;
  }
}
