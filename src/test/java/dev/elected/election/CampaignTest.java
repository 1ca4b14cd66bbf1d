package dev.elected.election;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CampaignTest {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final Duration SHORT = Duration.ofSeconds(1);

  private final MemoryStore store = MemoryStore.seeded();
  private final List<Campaign> started = new ArrayList<>();

  @AfterEach
  void close() {
    store.down(false);
    started.forEach(Campaign::close);
  }

  @Test
  void aCleanStopHandsOverWithoutWaitingForTheLease() {
    Campaign first = start("a", LONG);
    Leadership old = won(first);
    Campaign second = start("b", LONG);
    var wins = new AtomicInteger();
    second.onWin(wins::incrementAndGet);

    first.close();

    assertThatThrownBy(old::check).isInstanceOf(LostLeadershipException.class);
    assertThat(won(second).term()).isEqualTo(old.term() + 1);
    await().until(() -> wins.get() == 1);
  }

  @Test
  void anOutageEndsTheTermForGoodAndTheCampaignGoesOn() {
    Campaign campaign = start("a", SHORT);
    Leadership old = won(campaign);
    store.down(true);
    await().until(() -> !old.isValid());
    store.down(false);

    assertThat(won(campaign).term()).isGreaterThan(old.term());
    assertThatThrownBy(() -> campaign.update(old, record -> record))
        .isInstanceOf(LostLeadershipException.class);
    assertThatThrownBy(() -> old.check()).isInstanceOf(LostLeadershipException.class);
  }

  @Test
  void aDeletedRecordComesBackInAHigherTerm() {
    Campaign campaign = start("a", SHORT);
    Leadership old = won(campaign);
    store.delete();
    await().until(() -> !old.isValid());
    assertThat(won(campaign).term()).isGreaterThan(old.term());
  }

  @Test
  void aVoidedLockEndsTheTermAndTheNextHasANewOne() {
    Campaign campaign = start("a", LONG);
    Leadership old = won(campaign);

    store.voidLock();
    var unused = campaign.submit(old, record -> record);

    await().until(() -> !old.isValid());
    assertThat(won(campaign).storeLock()).isPresent().isNotEqualTo(old.storeLock());
  }

  @Test
  void aChangeWhoseReplyIsLostIsAppliedOnce() throws InterruptedException {
    Campaign campaign = start("a", LONG);
    Leadership leadership = won(campaign);
    store.loseNextReply();
    campaign.update(
        leadership, old -> old.withState(Map.of("n", old.state().getOrDefault("n", "") + "x")));
    assertThat(store.read().record().state()).containsEntry("n", "x");
  }

  @Test
  void aLeaseThatIsShortenedCountsFromTheWriteThatSaysSo() throws InterruptedException {
    var length = new AtomicReference<>(LONG);
    Campaign campaign = Campaign.start(store, "a", () -> new Lease(length.get(), false));
    started.add(campaign);
    Leadership leadership = won(campaign);
    length.set(Duration.ofSeconds(7));
    campaign.update(leadership, record -> record);
    assertThat(leadership.untilLast(8)).isBetween(Duration.ofMillis(1), Duration.ofSeconds(6));
  }

  private Campaign start(String identity, Duration lease) {
    started.add(Campaign.start(store, identity, lease));
    return started.get(started.size() - 1);
  }

  private static Leadership won(Campaign campaign) {
    return await().until(campaign::leadership, Optional::isPresent).orElseThrow();
  }
}
