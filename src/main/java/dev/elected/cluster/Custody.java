package dev.elected.cluster;

/**
 * What the operator keeps in memory for one resource during one term of its own. Safety depends on
 * none of it.
 */
record Custody(
    Kube kube,
    Names names,
    Time time,
    OwnedObjects objects,
    Observer observer,
    Credentials credentials,
    Journal journal,
    Failures failures,
    Watchdog watchdog,
    UnusedRevisions unusedRevisions) {

  static Custody of(
      Kube kube,
      Names names,
      Time time,
      ObjectCache cache,
      MemberSource members,
      DataCheck dataCheck) {
    return new Custody(
        kube,
        names,
        time,
        new OwnedObjects(kube, names, cache),
        new Observer(members, dataCheck, time),
        new Credentials(),
        new Journal(kube, names),
        new Failures(names, time),
        new Watchdog(time),
        new UnusedRevisions());
  }
}
