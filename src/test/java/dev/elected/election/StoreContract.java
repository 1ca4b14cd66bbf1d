package dev.elected.election;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.elected.support.Repeating;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store must do. Each subclass runs it against a real server. */
public abstract class StoreContract {
  private final String name = "contract-" + UUID.randomUUID();
  private final List<Store> opened = new ArrayList<>();

  /** A new client of the record of that name. */
  protected abstract Store open(String name);

  protected abstract Register openRenewals(String name);

  /** Whether a transaction guarded by the lock commits; nothing for a store without locks. */
  protected abstract Optional<Boolean> commitsUnder(Stored.Lock lock) throws Exception;

  @AfterEach
  void deleteRecord() {
    opened.stream().findFirst().ifPresent(Store::delete);
  }

  @Test
  void keepsEveryPartOfARecord() {
    Store store = open();
    assertThat(store.read()).isEqualTo(Stored.MISSING);
    LeaderRecord record =
        heldBy("a", 3)
            .withRoster(List.of(new RosterEntry(255, "a", "u", true)))
            .withHistory(
                ElectionHistory.NONE
                    .ledBy("b")
                    .with(new ElectionHistory.Answer("switchover", "t", true, "ok")))
            .withState(Map.of("ключ \"/", "x\n".repeat(20_000)));
    Stored written = store.replace(Stored.MISSING, record).orElseThrow();
    assertThat(open().read()).isEqualTo(new Stored(record, written.version(), written.lock()));
  }

  @Test
  void refusesAWriteOverAnyOtherVersion() {
    Store store = open();
    Stored first = store.replace(Stored.MISSING, heldBy("a", 1)).orElseThrow();
    assertThat(store.replace(Stored.MISSING, heldBy("b", 1))).isEmpty();
    Stored second = store.replace(first, first.record().next()).orElseThrow();
    assertThat(store.replace(first, heldBy("b", 2))).isEmpty();
    assertThat(store.read().record()).isEqualTo(second.record());
  }

  @Test
  void refusesAWriteOverARecordThatWasDeletedOrMadeAgain() {
    Store store = open();
    Stored old = store.replace(Stored.MISSING, heldBy("a", 1)).orElseThrow();
    store.delete();
    assertThat(store.replace(old, old.record().next())).isEmpty();
    assertThat(store.read().missing()).isTrue();
    assertThat(store.replace(Stored.MISSING, heldBy("b", 2))).isPresent();
    assertThat(store.replace(old, old.record().next())).isEmpty();
  }

  @Test
  void letsOneOfManyRivalsWin() {
    Stored start = open().replace(Stored.MISSING, LeaderRecord.BLANK).orElseThrow();
    List<CompletableFuture<Optional<Stored>>> bids =
        IntStream.range(0, 4)
            .mapToObj(i -> Map.entry(open(), heldBy("rival" + i, 1)))
            .map(
                bid ->
                    CompletableFuture.supplyAsync(
                        () -> bid.getKey().replace(start, bid.getValue()),
                        task -> new Thread(task).start()))
            .toList();
    List<Stored> won = bids.stream().flatMap(bid -> bid.join().stream()).toList();
    assertThat(won).extracting(Stored::record).containsExactly(open().read().record());
  }

  @Test
  void tellsAWatcherOfChangesAndOfDeletion() {
    Store store = open();
    Stored first = store.replace(Stored.MISSING, heldBy("a", 1)).orElseThrow();
    List<Stored> heard = new CopyOnWriteArrayList<>();
    try (Repeating unused = open().watch(heard::add)) {
      await().until(() -> !heard.isEmpty());
      Stored second = store.replace(first, heldBy("b", 2)).orElseThrow();
      await().until(() -> heard.contains(new Stored(second.record(), second.version())));
      store.delete();
      await().until(() -> heard.contains(Stored.MISSING));
    }
  }

  @Test
  void handsACampaignOver() {
    open().replace(Stored.MISSING, LeaderRecord.BLANK);
    Campaign first = Campaign.start(open(), "a", Duration.ofMinutes(1));
    await().until(() -> first.leadership().isPresent());
    try (Campaign second = Campaign.start(open(), "b", Duration.ofMinutes(1))) {
      first.close();
      assertThat(await().until(second::leadership, Optional::isPresent).get().term()).isEqualTo(2);
    }
  }

  @Test
  void aLockOutlastsRenewalsButNotItsTerm() throws Exception {
    Store store = open();
    Stored won = store.replace(Stored.MISSING, heldBy("a", 1)).orElseThrow();
    Stored renewed = store.replace(won, won.record().next()).orElseThrow();
    Optional<Boolean> afterRenewal = commitsUnder(won.lock());
    if (afterRenewal.isEmpty()) {
      assertThat(won.lock()).isNull();
      return;
    }
    assertThat(afterRenewal).contains(true);
    Stored again = store.replace(renewed, heldBy("a", 2)).orElseThrow();
    assertThat(commitsUnder(won.lock())).contains(false);
    assertThat(again.lock().revision()).isGreaterThan(won.lock().revision());
    assertThat(store.replace(again, again.record().next().withHolder(Holder.VACANT))).isPresent();
    assertThat(commitsUnder(again.lock())).contains(false);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 3000, 9999, 31_000_000})
  void anOldLockNeverPassesAgainOnceItsRecordIsLost(long term) throws Exception {
    Store store = open();
    Stored.Lock old = store.replace(Stored.MISSING, heldBy("a", term)).orElseThrow().lock();
    store.delete();
    assumeTrue(old != null, "the store has no locks");

    Stored vacant = store.replace(Stored.MISSING, LeaderRecord.BLANK.withTerm(term)).orElseThrow();
    assertThat(commitsUnder(old)).contains(false);
    Stored won = store.replace(vacant, heldBy("b", term + 1)).orElseThrow();

    assertThat(commitsUnder(old)).contains(false);
    assertThat(commitsUnder(won.lock())).contains(true);
    assertThat(won.lock().key().equals(old.key()) && won.lock().revision() <= old.revision())
        .isFalse();
  }

  @Test
  void aLockEndsWithItsTermEvenIfTheNextHasAnotherKey() throws Exception {
    Store store = open();
    Stored old = store.replace(Stored.MISSING, heldBy("a", 9999)).orElseThrow();
    assumeTrue(old.lock() != null, "the store has no locks");
    assertThat(store.replace(old, heldBy("b", 10_000))).isPresent();
    assertThat(commitsUnder(old.lock())).contains(false);
  }

  @Test
  void aRenewalLeavesTheRecordUnwrittenAndStillStopsABid() {
    Store records = open();
    Store store = new SplitStore(records, openRenewals(name));
    Stored won =
        store
            .replace(Stored.MISSING, heldBy("a", 1).withState(Map.of("k", "x".repeat(16_000))))
            .orElseThrow();
    Stored written = records.read();
    List<Stored> heard = new CopyOnWriteArrayList<>();
    try (Repeating unused = new SplitStore(open(), openRenewals(name)).watch(heard::add)) {
      Stored once = store.replace(won, won.record().next()).orElseThrow();
      Stored twice = store.replace(once, once.record().next()).orElseThrow();

      assertThat(records.read()).isEqualTo(written);
      assertThat(written.record().holder().leaseMillis())
          .as("to a reader of the record alone, the lease does not run out")
          .isGreaterThan(Duration.ofDays(3650).toMillis());
      assertThat(openRenewals(name).read().text()).isEqualTo("1 0 2");
      assertThat(store.read().record()).isEqualTo(twice.record());
      await().until(() -> heard.contains(twice));
      assertThat(store.replace(once, heldBy("b", 2))).isEmpty();
      assertThat(store.replace(twice, heldBy("b", 2))).isPresent();
    }
    store.delete();
    assertThat(store.read()).isEqualTo(Stored.MISSING);
  }

  @Test
  void aHolderThatWatchesNothingCannotRenewPastATombstone() {
    Store holder = new SplitStore(open(), openRenewals(name));
    Stored won = holder.replace(Stored.MISSING, heldBy("a", 1)).orElseThrow();
    Stored renewed = holder.replace(won, won.record().next()).orElseThrow();

    Store operator = new SplitStore(open(), openRenewals(name));
    LeaderRecord ended = renewed.record().next().withHolder(won.record().holder().tombstone(1));
    assertThat(operator.replace(operator.read(), ended)).isPresent();
    operator.interruptRenewals();
    operator.interruptRenewals();

    assertThat(holder.replace(renewed, renewed.record().next())).isEmpty();
    assertThat(holder.read().record().holder().entombed()).isTrue();
  }

  private Store open() {
    opened.add(open(name));
    return opened.get(opened.size() - 1);
  }

  private static LeaderRecord heldBy(String holder, long term) {
    return LeaderRecord.BLANK
        .withTerm(term)
        .withHolder(new Holder(holder, "s", 7000, false, true, 1));
  }
}
