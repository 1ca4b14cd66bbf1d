package dev.elected.cluster.model;

import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What edits of {@code spec.storage} have asked for since the cluster was last settled. Only an
 * edit rebuilds a member, and never a claim that someone else has grown or a restore has given a
 * class.
 *
 * @param classes by volume, with the default class's name where the spec names none
 * @param shrunk the volumes whose size was lowered
 * @param fixedClasses those whose claims Kubernetes has refused to grow
 */
public record StorageEdit(
    SortedMap<String, String> classes, SortedSet<String> shrunk, SortedSet<String> fixedClasses) {
  public static final StorageEdit NONE =
      new StorageEdit(new TreeMap<>(), new TreeSet<>(), new TreeSet<>());

  public StorageEdit withClass(String volume, String name) {
    SortedMap<String, String> next = new TreeMap<>(classes);
    next.put(volume, name);
    return new StorageEdit(next, shrunk, fixedClasses);
  }

  public StorageEdit withShrunk(String volume) {
    return new StorageEdit(classes, with(shrunk, volume), fixedClasses);
  }

  public StorageEdit withFixedClass(String name) {
    return new StorageEdit(classes, shrunk, with(fixedClasses, name));
  }

  private static SortedSet<String> with(SortedSet<String> set, String item) {
    SortedSet<String> next = new TreeSet<>(set);
    next.add(item);
    return next;
  }
}
