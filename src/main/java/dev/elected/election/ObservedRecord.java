package dev.elected.election;

import java.time.Duration;

/** A challenger's knowledge of the record, and of how long it must keep its hands off. */
final class ObservedRecord {
  private Stored stored = Stored.MISSING;
  private LeaderRecord newest = LeaderRecord.BLANK;
  private boolean known;
  private long since;
  private long promisedTerm;
  private long promisedUntil;

  ObservedRecord(long now) {
    since = now;
    promisedUntil = now;
  }

  Stored stored() {
    return stored;
  }

  /** The best record ever seen, which outlives a store that lost it. */
  LeaderRecord newest() {
    return newest;
  }

  boolean known() {
    return known;
  }

  long since() {
    return since;
  }

  void saw(Stored current, long now) {
    if (!known
        || !current.version().equals(stored.version())
        || !current.record().equals(stored.record())) {
      since = now;
    }
    known = true;
    stored = current;
    if (!newest.newerThan(current.record())) {
      newest = current.record();
    }
  }

  /** Whether the store has lost writes, so that a holder whom it does not name may be leading. */
  boolean rewound(long termFloor) {
    return stored.missing()
        || newest.newerThan(stored.record())
        || termFloor > stored.record().term();
  }

  boolean promise(long term, Duration lease, long now) {
    if (term < newest.term()) {
      return false;
    }
    promisedTerm = Math.max(promisedTerm, term);
    promisedUntil = later(promisedUntil, now + lease.toNanos());
    return true;
  }

  /** When whoever else may hold the lease has surely stopped leading. */
  long freeAt(Lease own, long termFloor) {
    boolean rewound = rewound(termFloor);
    if (!rewound && newest.holder().vacant() && promisedTerm <= newest.term()) {
      return since; // A holder ends its leadership before it writes a release.
    }
    long lease = Lease.of(newest.holder()).length().toNanos();
    return later(
        promisedUntil, since + (rewound ? Math.max(lease, own.length().toNanos()) : lease));
  }

  static long later(long one, long other) {
    return one - other > 0 ? one : other;
  }
}
