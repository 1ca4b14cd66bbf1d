package dev.elected.api;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A one-off action, asked for by the annotation {@code elected.dev/NAME: TOKEN[,key=value...]}. */
public record ActionRequest(String name, String token, List<String> rest) {
  public static final String RESTART = "restart";
  public static final String SWITCHOVER = "switchover";
  public static final String REPLACE = "replace";
  public static final String RECOVER = "recover";

  /** The request of that name on the resource, if it has one. */
  public static Optional<ActionRequest> on(HasMetadata resource, String name) {
    return Optional.ofNullable(resource.getMetadata().getAnnotations())
        .flatMap(annotations -> in(annotations, name));
  }

  /** The request of that name among a resource's annotations, if there is one. */
  public static Optional<ActionRequest> in(Map<String, String> annotations, String name) {
    return Optional.ofNullable(annotations.get("elected.dev/" + name))
        .filter(value -> !value.isBlank())
        .map(value -> List.of(value.strip().split("\\s*,\\s*", -1)))
        .map(parts -> new ActionRequest(name, parts.get(0), parts.subList(1, parts.size())));
  }

  /**
   * What follows the token.
   *
   * @throws IllegalArgumentException if a part is not {@code key=value} with a key of its own from
   *     {@code known}
   */
  public Map<String, String> arguments(String... known) {
    Map<String, String> arguments = new HashMap<>();
    for (String part : rest) {
      String[] pair = part.split("\\s*=\\s*", 2);
      if (pair.length < 2
          || !List.of(known).contains(pair[0])
          || arguments.put(pair[0], pair[1]) != null) {
        throw new IllegalArgumentException(
            "elected.dev/%s takes a token and then, once each, key=value with a key from %s; not \"%s\""
                .formatted(name, List.of(known), part));
      }
    }
    return arguments;
  }
}
