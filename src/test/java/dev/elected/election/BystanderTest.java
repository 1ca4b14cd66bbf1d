package dev.elected.election;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** An elector that only follows, and backs off from a store in trouble. */
class BystanderTest implements Candidacy {
  private static final Stored IDLE = new Stored(LeaderRecord.BLANK, "1");

  private long now;
  private final Elector elector = new Elector("operator", "session", this, () -> now);

  @Override
  public Lease lease() {
    return new Lease(Duration.ofSeconds(5), false);
  }

  @Override
  public Optional<Duration> bidDelay(LeaderRecord record) {
    return Optional.empty();
  }

  @Override
  public Duration backOff(Duration trouble) {
    return trouble.dividedBy(2);
  }

  @Test
  void readsASilentStoreLessAndLessOften() {
    assertThat(readsInTenMinutes(false)).isBetween(10, 20);
  }

  @Test
  void triesAFailingStoreLessAndLessOften() {
    assertThat(readsInTenMinutes(true)).isBetween(15, 30);
  }

  @Test
  void readsAgainAtOnceWhenTheWatchBringsNews() {
    readsInTenMinutes(true);
    assertThat(elector.next()).isEmpty();

    elector.heard(new Stored(LeaderRecord.BLANK.next(), "2"));

    assertThat(elector.next()).isPresent();
  }

  @Test
  void triesAgainSoonWhenASilentStoreFirstFails() {
    readsInTenMinutes(false);

    elector.failed();

    assertThat(Duration.ofNanos(elector.idleFor())).isEqualTo(Duration.ofMillis(100));
  }

  @Test
  void knowsALeaseToBeOverOnlyOnceTheStoreHasShownIt() {
    Holder holder = new Holder("a", "its session", 0, false, true, 0).on(lease());
    var held = new Stored(LeaderRecord.BLANK.next().withTerm(1).withHolder(holder), "2");
    elector.answered(elector.next().orElseThrow(), held);

    now += Duration.ofSeconds(6).toNanos();
    elector.failed();
    assertThat(elector.holderLapsed()).isFalse();

    now += elector.idleFor();
    elector.answered(elector.next().orElseThrow(), held);
    elector.failed();
    assertThat(elector.holderLapsed()).isTrue();

    elector.heard(new Stored(held.record().next(), "3"));
    assertThat(elector.holderLapsed()).isFalse();
  }

  private int readsInTenMinutes(boolean failing) {
    int reads = 0;
    for (; now < Duration.ofMinutes(10).toNanos(); reads++) {
      now += elector.idleFor();
      StoreCall read = elector.next().orElseThrow();
      if (failing) {
        elector.failed();
      } else {
        elector.answered(read, IDLE);
      }
    }
    return reads;
  }
}
