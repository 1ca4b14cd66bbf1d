package dev.elected.plugin.kubectl;

import dev.elected.plugin.output.CommandFailure;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The two resources that have a leader. */
public enum ResourceKind {
  CLUSTER("ElectedCluster", "ec"),
  GROUP("ElectedGroup", "eg");

  private final String title;
  private final String shortName;

  ResourceKind(String title, String shortName) {
    this.title = title;
    this.shortName = shortName;
  }

  /** By any name that kubectl knows it by. */
  static ResourceKind named(String word) {
    String bare = word.toLowerCase(Locale.ROOT).replaceFirst("(\\.v1)?\\.elected\\.dev$", "");
    return Stream.of(values())
        .filter(
            kind ->
                List.of(kind.shortName, kind.plural()).contains(bare)
                    || kind.title.equalsIgnoreCase(bare))
        .findFirst()
        .orElseThrow(() -> new CommandFailure("the kind must be ec or eg, not \"" + word + "\""));
  }

  public String title() {
    return title;
  }

  public String shortName() {
    return shortName;
  }

  String plural() {
    return title.toLowerCase(Locale.ROOT) + "s";
  }

  /** A name that no other API group can take. */
  public String type() {
    return plural() + ".elected.dev";
  }
}
