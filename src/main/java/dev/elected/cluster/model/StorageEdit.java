package dev.elected.cluster.model;

import dev.elected.api.cluster.Storage;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * How {@code spec.storage} has been edited since the cluster was last settled. Claims that someone
 * else has grown, or that a restore has given another class, are rebuilt only for an edit that
 * stands.
 *
 * @param baselines by volume, for those that were edited
 * @param classes by volume, for those whose class was edited: the one that their claims are to have
 * @param fixedClasses those whose claims Kubernetes has refused to grow
 */
public record StorageEdit(
    SortedMap<String, Baseline> baselines,
    SortedMap<String, String> classes,
    SortedSet<String> fixedClasses) {
  public static final StorageEdit NONE =
      new StorageEdit(new TreeMap<>(), new TreeMap<>(), new TreeSet<>());

  /**
   * A volume before the first edit.
   *
   * @param spec absent if it was not asked for, or that is not known
   * @param claims the class that they had, and the largest size; absent if there were none
   */
  public record Baseline(Optional<Storage.Volume> spec, Optional<Storage.Volume> claims) {
    /** A claim may keep the size that it had, unless the spec now asks for less than it did. */
    public Quantity largestFor(Quantity wanted) {
      boolean lowered = spec.filter(old -> old.size().compareTo(wanted) <= 0).isEmpty();
      return claims
          .map(Storage.Volume::size)
          .filter(had -> !lowered && had.compareTo(wanted) > 0)
          .orElse(wanted);
    }
  }

  /** The first one stays. */
  public StorageEdit withBaseline(String volume, Baseline before) {
    SortedMap<String, Baseline> next = new TreeMap<>(baselines);
    next.putIfAbsent(volume, before);
    return new StorageEdit(next, classes, fixedClasses);
  }

  public StorageEdit withClass(String volume, String name) {
    SortedMap<String, String> next = new TreeMap<>(classes);
    next.put(volume, name);
    return new StorageEdit(baselines, next, fixedClasses);
  }

  public StorageEdit withFixedClass(String name) {
    SortedSet<String> next = new TreeSet<>(fixedClasses);
    next.add(name);
    return new StorageEdit(baselines, classes, next);
  }

  /** Whether a claim of that size is too large for the edit. */
  public boolean shrinks(String volume, Quantity has, Quantity wanted) {
    return Optional.ofNullable(baselines.get(volume))
        .filter(before -> has.compareTo(before.largestFor(wanted)) > 0)
        .isPresent();
  }
}
