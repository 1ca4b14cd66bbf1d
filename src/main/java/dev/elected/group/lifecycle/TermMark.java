package dev.elected.group.lifecycle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.candidacy.Group;
import dev.elected.connect.JsonApi;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Store;
import dev.elected.election.StoreException;
import dev.elected.election.Stored;
import dev.elected.election.lease.LeaseStore;
import dev.elected.support.Json;
import java.time.Duration;
import java.util.Map;

/**
 * The Lease NAME-election-term, which has no owner and so outlives the group. It is open while a
 * group runs, and closed with that group's last term when it is deleted.
 */
record TermMark(Store store, Stored stored) {
  private static final String OPEN = "openFor";
  private static final String CLOSED = "closedBy";
  private static final String LEASE = "agentsLeaseMillis";

  static TermMark read(JsonApi api, Group group) {
    ObjectNode metadata = Json.object();
    metadata.putObject("labels").put(Group.LABEL, group.name());
    var store = new LeaseStore(api, group.namespace(), group.leaseName() + "-term", metadata);
    return new TermMark(store, store.read());
  }

  LeaderRecord record() {
    return stored.record();
  }

  /** The UID of the group that runs, or that was never seen to end; else empty. */
  String openFor() {
    return record().state().getOrDefault(OPEN, "");
  }

  /** The UID of the group that was deleted; else empty. */
  String closedBy() {
    return record().state().getOrDefault(CLOSED, "");
  }

  /** The lease of that group's agents; zero if it has none. */
  Duration agentsLease() {
    return Duration.ofMillis(Long.parseLong(record().state().getOrDefault(LEASE, "0")));
  }

  /** Whether it needs no write for that group as it is now. */
  boolean describes(Group group) {
    return record().state().equals(state(OPEN, group));
  }

  void open(Group group, long term) {
    write(LeaderRecord.BLANK.withTerm(term).withState(state(OPEN, group)));
  }

  void close(Group group, LeaderRecord lastWords) {
    write(lastWords.withState(state(CLOSED, group)));
  }

  private static Map<String, String> state(String key, Group group) {
    return Map.of(key, group.uid(), LEASE, Long.toString(group.agentsLease().toMillis()));
  }

  private void write(LeaderRecord next) {
    if (store.replace(stored, next.withTerm(Math.max(next.term(), record().term()))).isEmpty()) {
      throw new StoreException("Something else changed the Lease that keeps the group's term.");
    }
  }
}
