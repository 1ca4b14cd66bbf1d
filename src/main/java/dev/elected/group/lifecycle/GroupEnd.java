package dev.elected.group.lifecycle;

import dev.elected.api.group.ElectedGroupStatus.StoreAddress;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Stores;
import dev.elected.connect.JsonApi;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Store;
import dev.elected.election.StoreException;
import dev.elected.election.Stored;
import dev.elected.group.model.RecordRebuild;
import dev.elected.group.model.StoreLocation;
import dev.elected.kube.ApiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Ends a deleted group's election, and closes its {@link TermMark}. If the last term cannot be
 * known the mark stays open, and the next group of the name goes on from the clock.
 */
public record GroupEnd(
    ApiServer kube, JsonApi api, Stores stores, Group group, List<GroupPod> labelled) {
  private static final System.Logger LOG = System.getLogger(GroupEnd.class.getName());

  /** An agent that sees the deletion stops its command, calls demote and releases. */
  private static final Duration TO_STEP_DOWN = Duration.ofSeconds(15);

  /** Returns false if it must be called again. */
  public boolean finish(Instant deleted) {
    StoreAddress address = group.status().store();
    boolean neverOpened = group.spec().store() != null && address == null;
    try {
      Optional<Store> store =
          neverOpened || StoreLocation.of(kube, group).trouble() != null
              ? Optional.empty()
              : Optional.of(stores.open(group, address));
      Stored stored = store.flatMap(this::readable).orElse(Stored.MISSING);
      if (group.hasAgents() && !stored.missing() && !entomb(store.orElseThrow(), stored, deleted)) {
        return false;
      }
      boolean known = !group.hasAgents() || !stored.missing() || neverOpened;
      LeaderRecord last = RecordRebuild.of(stored.record(), group, labelled);
      TermMark mark = TermMark.read(api, group);
      kube.checkTerm();
      if (known && (mark.stored().missing() || mark.openFor().equals(group.uid()))) {
        mark.close(group, Succession.lastWords(last, group, Instant.now()));
      } else if (mark.stored().missing()) {
        mark.open(group, last.term());
      }
      store
          .filter(unused -> address != null)
          .map(Tombstone::new)
          .ifPresent(tomb -> tomb.clear(labelled));
    } catch (StoreException e) {
      warn(e);
    } finally {
      stores.release(group);
    }
    return true;
  }

  private Optional<Stored> readable(Store store) {
    try {
      return Optional.of(store.read());
    } catch (StoreException e) {
      warn(e);
      return Optional.empty();
    }
  }

  private boolean entomb(Store store, Stored stored, Instant deleted) {
    if (!stored.record().holder().entombed()
        && Tombstone.holderRuns(stored.record(), labelled)
        && Instant.now().isBefore(deleted.plus(TO_STEP_DOWN))) {
      return false;
    }
    kube.checkTerm();
    return new Tombstone(store).place(stored).isPresent();
  }

  private void warn(StoreException failure) {
    // A namespace that is being deleted takes no new Lease, and needs none.
    boolean routine = String.valueOf(failure.getMessage()).contains("is being terminated");
    LOG.log(
        routine ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
        "%s/%s is deleted without its store: %s"
            .formatted(group.namespace(), group.name(), failure.getMessage()));
  }
}
