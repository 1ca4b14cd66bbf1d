package dev.elected.cluster;

import dev.elected.kube.EventRecorder;
import dev.elected.kube.Kube;
import dev.elected.kube.ObjectCache;
import dev.elected.kube.OwnedObjects;
/**
 * What the operator keeps in memory for one resource during one term of its own. Safety depends on
 * none of it.
 */
record Custody(Kube kube, Time time, OwnedObjects objects, Observer observer, Credentials credentials, Journal journal, Failures failures, Watchdog watchdog, UnusedRevisions unusedRevisions) {

  static Custody of(Kube kube, Time time, ObjectCache cache, MemberSource members, DataCheck dataCheck) {
    var objects = new OwnedObjects(kube, cache);
    return new Custody(kube, time, objects, new Observer(members, dataCheck, time), new Credentials(objects), new Journal(new EventRecorder(kube)), new Failures(kube.owner(), time), new Watchdog(time), new UnusedRevisions());
  }
}
