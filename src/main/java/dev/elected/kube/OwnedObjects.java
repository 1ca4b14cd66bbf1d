package dev.elected.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes an object what it should be, and writes only if the wish or the object has changed since
 * the last write. Others' labels and annotations stay; their other edits are put right.
 */
public final class OwnedObjects {
  private static final String SEQUENCE = "elected.dev/sequence";
  private static final String KEYS = "elected.dev/managed-keys";

  /**
   * The last write of an object: digests of what was asked and what came of it, and its version.
   */
  private record Written(String wish, String outcome, String version) {
    boolean standsIn(HasMetadata object) {
      return version.equals(object.getMetadata().getResourceVersion())
          || outcome.equals(OwnedObjects.outcome(object));
    }
  }

  private final Kube kube;
  private final Owner owner;
  private final ObjectCache cache;
  private final Map<String, Written> written = new HashMap<>();

  public OwnedObjects(Kube kube, ObjectCache cache) {
    this.kube = kube;
    this.owner = kube.owner();
    this.cache = cache;
  }

  public Kube kube() {
    return kube;
  }

  /** The object, if there is one. Throws if it is not ours. */
  public <T extends HasMetadata> Optional<T> find(Class<T> type, String name) {
    Optional<T> found = cache.get(type, name).or(() -> kube.get(type, name));
    found.ifPresent(owner::requireOwns);
    return found;
  }

  /** For what is only said in status, and so may be stale. */
  public <T extends HasMetadata> Optional<T> cached(Class<T> type, String name) {
    return cache.get(type, name);
  }

  public <T extends HasMetadata> List<T> cached(Class<T> type) {
    return cache.list(type);
  }

  /**
   * Marks the object as made from that ledger of a series, so that an older one cannot overwrite
   * it.
   */
  public static <T extends HasMetadata> T sequenced(String series, long sequence, T object) {
    object.getMetadata().getAnnotations().put(SEQUENCE, series + "/" + sequence);
    return object;
  }

  public <T extends HasMetadata> T apply(Class<T> type, T wish) {
    return apply(type, wish, unused -> {});
  }

  /**
   * Applies the wish after {@code keep} has copied into it what cannot change in the live object.
   */
  public <T extends HasMetadata> T apply(Class<T> type, T wish, Consumer<T> keep) {
    String name = wish.getMetadata().getName();
    String key = wish.getKind() + "/" + name;
    String digest = CanonicalJson.digest(wish);
    Written last = written.get(key);
    Predicate<T> untouched = object -> last != null && last.standsIn(object);
    boolean sameWish = last != null && last.wish().equals(digest);
    // A stale cache costs only a conflict, since the update names the version that was read.
    Optional<T> found = cache.get(type, name).filter(untouched).or(() -> kube.get(type, name));
    if (sameWish && found.filter(untouched).isPresent()) {
      return found.get();
    }
    found.ifPresent(this::requireWritable);
    noteKeys(wish.getMetadata());
    found.ifPresent(
        live -> {
          requireNotNewer(live, wish);
          keepOthersMetadata(live.getMetadata(), wish.getMetadata());
          keep.accept(live);
        });
    T result = found.isPresent() ? kube.update(wish) : kube.create(wish);
    written.put(
        key, new Written(digest, outcome(result), result.getMetadata().getResourceVersion()));
    return result;
  }

  /** Makes the object, or sets only those fields in it that {@code shape} sets. */
  public static <T extends HasMetadata> void merge(
      Kube kube, T blank, String name, Consumer<T> shape) {
    @SuppressWarnings("unchecked")
    Optional<T> live = kube.get((Class<T>) blank.getClass(), name);
    if (live.isEmpty()) {
      blank.setMetadata(kube.owner().meta(name));
      shape.accept(blank);
      kube.create(blank);
      return;
    }
    T object = live.get();
    String before = CanonicalJson.write(object);
    kube.owner().adopt(object);
    kube.owner().requireOwns(object);
    object.getMetadata().getLabels().putAll(kube.owner().labels());
    shape.accept(object);
    if (!before.equals(CanonicalJson.write(object))) {
      kube.update(object);
    }
  }

  /** Deletes the object if the cache has it, and it is ours. */
  public <T extends HasMetadata> void delete(Class<T> type, String name) {
    T object = cache.get(type, name).filter(owner::owns).orElse(null);
    if (object != null && !object.isMarkedForDeletion()) {
      kube.delete(object);
      written.remove(object.getKind() + "/" + name);
    }
  }

  private void requireWritable(HasMetadata live) {
    owner.requireOwns(live);
    if (live.isMarkedForDeletion()) {
      throw new NotYet(live.getKind() + " " + live.getMetadata().getName() + " is being deleted.");
    }
  }

  private static void requireNotNewer(HasMetadata live, HasMetadata wish) {
    String ours = wish.getMetadata().getAnnotations().getOrDefault(SEQUENCE, "");
    String theirs = live.getMetadata().getAnnotations().getOrDefault(SEQUENCE, "");
    String series = ours.substring(0, ours.indexOf('/') + 1);
    if (!series.isEmpty()
        && theirs.matches(Pattern.quote(series) + "\\d{1,18}")
        && Long.parseLong(theirs.substring(series.length()))
            > Long.parseLong(ours.substring(series.length()))) {
      throw new NotYet(
          live.getKind() + " " + live.getMetadata().getName() + " was made from a later ledger.");
    }
  }

  /** Notes the keys that came from the spec, so that they can go when the spec drops them. */
  private static void noteKeys(ObjectMeta wish) {
    String keys =
        Stream.concat(wish.getLabels().keySet().stream(), wish.getAnnotations().keySet().stream())
            .filter(key -> !key.startsWith("elected.dev/") && !key.equals(ClusterLabels.MANAGED_BY))
            .sorted()
            .collect(Collectors.joining(","));
    if (!keys.isEmpty()) {
      wish.getAnnotations().put(KEYS, keys);
    }
  }

  private static void keepOthersMetadata(ObjectMeta live, ObjectMeta wish) {
    List<String> ours =
        List.of((KEYS + "," + live.getAnnotations().getOrDefault(KEYS, "")).split(",", -1));
    live.getLabels().forEach((key, value) -> keepUnless(ours, key, value, wish.getLabels()));
    live.getAnnotations()
        .forEach((key, value) -> keepUnless(ours, key, value, wish.getAnnotations()));
    wish.setFinalizers(live.getFinalizers());
    wish.setResourceVersion(live.getResourceVersion());
  }

  private static void keepUnless(
      List<String> ours, String key, String value, Map<String, String> into) {
    if (!ours.contains(key)) {
      into.putIfAbsent(key, value);
    }
  }

  private static String outcome(HasMetadata object) {
    ObjectNode tree = CanonicalJson.MAPPER.valueToTree(object);
    tree.remove("status");
    tree.withObjectProperty("metadata").remove(List.of("resourceVersion", "managedFields"));
    return CanonicalJson.digest(tree);
  }
}
