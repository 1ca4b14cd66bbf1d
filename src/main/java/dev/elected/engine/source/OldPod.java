package dev.elected.engine.source;

import dev.elected.api.cluster.Auth;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What configures the server in an old member's pod.
 *
 * @param host its full DNS name
 * @param replicas of its StatefulSet
 * @param variables those with a value in the open
 * @param texts its command line, and every file that it mounts from a ConfigMap
 * @param mounts the paths at which it has volumes
 * @param secrets the Secrets' values that it has, by variable and by path
 */
public record OldPod(
    String host,
    int replicas,
    String image,
    Map<String, String> variables,
    List<String> texts,
    List<String> mounts,
    Map<String, Auth.SecretKey> secrets) {

  public boolean isBitnami() {
    return image.contains("bitnami") || variables.containsKey("BITNAMI_DEBUG");
  }

  /** For an image that ignores its variables beside a config file, and so is like any other. */
  public OldPod withOnlyVariables(String names) {
    Map<String, String> kept = new TreeMap<>(variables);
    kept.keySet().removeIf(name -> !name.matches(names));
    return new OldPod(host, replicas, "", kept, texts, mounts, secrets);
  }

  public String variable(String name) {
    return variables.getOrDefault(name, "");
  }

  /** Bitnami's images take any of these. */
  public boolean isOn(String variable) {
    return variable(variable).matches("(?i)yes|true|1");
  }

  /** From that variable, or from the file that its twin names. */
  public Optional<Auth.SecretKey> secret(String variable) {
    return Optional.ofNullable(
        secrets.getOrDefault(variable, secrets.get(variable(variable + "_FILE"))));
  }

  public Stream<MatchResult> find(String regex) {
    return texts.stream().flatMap(text -> Pattern.compile(regex).matcher(text).results());
  }

  public boolean mentions(String regex) {
    return Stream.of(List.of(image), variables.keySet(), texts)
        .flatMap(Collection::stream)
        .anyMatch(Pattern.compile(regex).asPredicate());
  }
}
