package dev.elected.election;

/**
 * One line of a roster.
 *
 * @param uid the pod's; empty while the ID is only reserved for the name
 * @param reserved whether the ID waits for the next pod of this name, as for a StatefulSet
 */
public record RosterEntry(int id, String name, String uid, boolean reserved) {
  public static final int HIGHEST_ID = 255;

  public RosterEntry {
    if (id < 1 || id > HIGHEST_ID) {
      throw new IllegalArgumentException("a member ID is from 1 to 255, not " + id);
    }
  }

  /** A pod that is recreated under its name has another identity. */
  public static String identity(String name, String uid) {
    return name + "_" + uid;
  }

  public static String nameIn(String identity) {
    return identity.replaceFirst("_[^_]*$", "");
  }

  public String identity() {
    return identity(name, uid);
  }

  public boolean present() {
    return !uid.isEmpty();
  }
}
