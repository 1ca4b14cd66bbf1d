package dev.elected.election;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Every decision of one process in an election, with no I/O and no thread: its driver asks for the
 * next call, makes it, and reports the outcome, one call at a time.
 *
 * <p>No two leaderships stand at once, because a holder times its lease from before it sent a
 * write, a challenger times it from after it saw that write, and a bid commits only if there has
 * been no write since.
 */
final class Elector {
  private static final long RETRY = Duration.ofMillis(100).toNanos();

  private final String identity;
  private final String session;
  private final Candidacy candidacy;
  private final LongSupplier clock;
  private final ObservedRecord observed;
  private @Nullable Renewer renewer;
  private @Nullable UnaryOperator<LeaderRecord> release;
  private boolean retired;
  private boolean mustRead = true;
  private boolean failing;
  private long failingSince;
  private long retryAt;
  private long answeredAt;
  private long courtesyUntil;

  Elector(String identity, String session, Candidacy candidacy, LongSupplier clock) {
    this.identity = identity;
    this.session = session;
    this.candidacy = candidacy;
    this.clock = clock;
    long now = clock.getAsLong();
    observed = new ObservedRecord(now);
    retryAt = now;
    answeredAt = now;
    courtesyUntil = now;
  }

  synchronized Optional<Leadership> leadership() {
    return validRenewer().map(Renewer::leadership);
  }

  synchronized Optional<LeaderRecord> record() {
    return observed.known() ? Optional.of(observed.newest()) : Optional.empty();
  }

  /** Whether, as far as this process can tell, the holder's lease is still running. */
  synchronized boolean holderLives() {
    return validRenewer().isPresent() || (!asHolder() && untilFree() > 0);
  }

  /** Whether the store itself has shown that lease to be over, which no later failure can undo. */
  synchronized boolean holderLapsed() {
    return observed.known() && answeredAt - observed.freeAt(candidacy.lease(), 0) >= 0;
  }

  private long untilFree() {
    return observed.newest().holder().vacant() || observed.rewound(0)
        ? 0
        : observed.freeAt(candidacy.lease(), 0) - clock.getAsLong();
  }

  /** Nanoseconds until {@link #next} has something, if nothing else happens. */
  synchronized long idleFor() {
    long now = clock.getAsLong();
    long due;
    if (mustRead || release != null) {
      due = 0;
    } else if (validRenewer().isPresent()) {
      due = validRenewer().orElseThrow().untilDue(now);
    } else if (amendment().isPresent()) {
      due = 0;
    } else {
      // A watch may be broken, so silence is checked by reading.
      long period = candidacy.lease().renewalPeriod().toNanos();
      long poll =
          ObservedRecord.later(answeredAt, observed.since() + period / 2)
              + backOff(period, answeredAt - observed.since());
      due = Math.min(poll - now, bidAt().orElse(poll) - now);
      due = untilFree() > 0 ? Math.min(due, untilFree()) : due;
    }
    return Math.max(due, retryAt - now);
  }

  private long backOff(long least, long trouble) {
    return Math.max(least, candidacy.backOff(Duration.ofNanos(trouble)).toNanos());
  }

  synchronized Optional<StoreCall> next() {
    if (idleFor() > 0) {
      return Optional.empty();
    }
    long now = clock.getAsLong();
    return Optional.of(new StoreCall(observed.stored(), mustRead ? null : nextWrite(now), now));
  }

  private @Nullable LeaderRecord nextWrite(long now) {
    Optional<Renewer> held = validRenewer();
    if (held.isPresent()) {
      return held.get().nextWrite(candidacy.lease(), now);
    }
    if (release != null) {
      return release.apply(observed.newest()).withHolder(Holder.VACANT).next();
    }
    Optional<LeaderRecord> amendment = amendment();
    if (amendment.isPresent() || bidAt().orElse(now + 1) - now > 0) {
      return amendment.orElse(null);
    }
    LeaderRecord last = observed.newest();
    Holder holder = new Holder(identity, session, 0, false, false, System.currentTimeMillis());
    long term = Math.max(last.term(), candidacy.termFloor()) + 1;
    return candidacy.claim(
        last, last.next().withTerm(term).withHolder(holder.on(candidacy.lease())));
  }

  private Optional<LeaderRecord> amendment() {
    LeaderRecord last = observed.newest();
    boolean inherited = last.holder().identity().equals(identity) && !asHolder();
    return (last.holder().vacant() || inherited) && !observed.rewound(candidacy.termFloor())
        ? Optional.of(candidacy.amend(last))
            .filter(next -> !next.equals(last))
            .map(LeaderRecord::next)
        : Optional.empty();
  }

  private OptionalLong bidAt() {
    LeaderRecord last = observed.newest();
    Optional<Duration> deference = retired ? Optional.empty() : candidacy.bidDelay(last);
    if (deference.isEmpty() || barredByFailsafe(last)) {
      return OptionalLong.empty();
    }
    if (asHolder()) {
      return OptionalLong.of(observed.since());
    }
    long free = observed.freeAt(candidacy.lease(), candidacy.termFloor());
    long polite = last.holder().vacant() ? free : ObservedRecord.later(free, courtesyUntil);
    return OptionalLong.of(polite + deference.get().toNanos());
  }

  /** A Failsafe holder asks only its roster for promises, so nobody else may unseat it. */
  private boolean barredByFailsafe(LeaderRecord last) {
    boolean unknownHolder = candidacy.termFloor() > last.term() && candidacy.lease().failsafe();
    return (last.holder().failsafe() || unknownHolder)
        && (last.member(identity).isEmpty() || unknownHolder)
        && !candidacy.rosterReset(last);
  }

  /** Whether the store names this very process, whether or not its leadership is valid. */
  private boolean asHolder() {
    return !observed.rewound(candidacy.termFloor())
        && observed.newest().holder().session().equals(session);
  }

  /** The call was a read, or a write that committed. */
  synchronized void answered(StoreCall call, Stored current) {
    long now = clock.getAsLong();
    if (failing) {
      // After an outage every lease looks expired. Let the holder be the first to act.
      courtesyUntil = now + candidacy.lease().renewalPeriod().toNanos();
    }
    failing = false;
    mustRead = false;
    answeredAt = now;
    boolean overtaken = !observed.stored().equals(call.expected());
    if (!overtaken || !observed.stored().record().newerThan(current.record())) {
      adopt(current, now);
    }
    LeaderRecord written = call.next();
    if (written == null
        && !leadership()
            .flatMap(Leadership::storeLock)
            .map(held -> held.equals(current.lock()))
            .orElse(true)) {
      lapse(); // A recovery of the store has voided the lock, and only a new term brings another.
    }
    if (written == null || written.holder().vacant()) {
      return;
    }
    if (written.term() == call.expected().record().term()) {
      validRenewer().ifPresent(held -> held.renewed(written, call.sentAt()));
    } else if (retired) {
      release = asHolder() ? UnaryOperator.identity() : null;
    } else if (asHolder()) {
      Lease lease = Lease.of(written.holder());
      var won = new Leadership(written.term(), clock, call.sentAt(), lease, current.lock());
      renewer = new Renewer(won, written, call.sentAt());
    }
  }

  /** The write did not commit, because the record had changed. */
  synchronized void conflicted() {
    mustRead = true;
  }

  synchronized void failed() {
    long now = clock.getAsLong();
    failingSince = failing ? failingSince : now;
    failing = true;
    mustRead = true;
    retryAt = now + backOff(RETRY, now - ObservedRecord.later(failingSince, observed.since()));
  }

  /** News from a watch. It may be old, so only a read can show that the store went backwards. */
  synchronized void heard(Stored news) {
    if (news.record().newerThan(observed.newest())) {
      long now = clock.getAsLong();
      adopt(news, now);
      retryAt = retryAt - now > RETRY ? now : retryAt;
    } else if (news.missing() || news.record().holder().entombed()) {
      mustRead = true;
    }
  }

  private void adopt(Stored current, long now) {
    observed.saw(new Stored(current.record(), current.version()), now);
    if (renewer != null) {
      renewer.saw(current.record());
    }
    if (!asHolder()) {
      release = null;
    }
  }

  synchronized CompletableFuture<LeaderRecord> submit(
      Leadership writer, UnaryOperator<LeaderRecord> change) {
    return validRenewer()
        .filter(held -> held.leadership() == writer)
        .map(held -> held.submit(change))
        .orElseGet(
            () -> CompletableFuture.failedFuture(new LostLeadershipException(writer.term())));
  }

  /** Ends the leadership now, and releases the lease as soon as the store allows. */
  synchronized void resign(UnaryOperator<LeaderRecord> lastWords) {
    lapse();
    if (asHolder() && release == null) {
      release = lastWords;
    }
  }

  /** Ends the leadership but keeps the lease, so that this process is the first to bid again. */
  synchronized void lapse() {
    validRenewer().ifPresent(held -> held.leadership().end());
  }

  synchronized void retire() {
    retired = true;
    resign(UnaryOperator.identity());
  }

  synchronized boolean releasing() {
    return release != null;
  }

  synchronized Optional<PromiseRound> round() {
    return validRenewer().flatMap(held -> held.round(clock.getAsLong()));
  }

  /** Every voter of the round has promised. */
  synchronized void acknowledged(PromiseRound round) {
    validRenewer().ifPresent(held -> held.acknowledged(round));
  }

  /**
   * Promises the leader of that term not to campaign for one lease, unless a later one is known.
   */
  synchronized boolean promise(long term, Duration lease) {
    return observed.promise(term, lease, clock.getAsLong());
  }

  private Optional<Renewer> validRenewer() {
    if (renewer != null && !renewer.leadership().isValid()) {
      renewer.end();
      renewer = null;
    }
    return Optional.ofNullable(renewer);
  }
}
