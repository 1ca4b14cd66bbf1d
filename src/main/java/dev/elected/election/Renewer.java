package dev.elected.election;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The holder's side of one term. Every write is a renewal and carries the edits that are waiting. A
 * write whose fate is unknown is sent again unchanged, so that an edit is applied once at most.
 */
final class Renewer {
  private record Edit(UnaryOperator<LeaderRecord> change, CompletableFuture<LeaderRecord> done) {}

  private final Leadership leadership;
  private final Queue<Edit> waiting = new ArrayDeque<>();
  private final List<Edit> sent = new ArrayList<>();
  private LeaderRecord confirmed;
  private @Nullable LeaderRecord unconfirmed;
  private long renewedAt;

  Renewer(Leadership leadership, LeaderRecord won, long sentAt) {
    this.leadership = leadership;
    this.confirmed = won;
    this.renewedAt = sentAt;
  }

  Leadership leadership() {
    return leadership;
  }

  CompletableFuture<LeaderRecord> submit(UnaryOperator<LeaderRecord> change) {
    var edit = new Edit(change, new CompletableFuture<>());
    waiting.removeIf(abandoned -> abandoned.done.isDone());
    waiting.add(edit);
    return edit.done;
  }

  long untilDue(long now) {
    boolean busy = unconfirmed != null || !waiting.isEmpty();
    return busy ? 0 : renewedAt + Lease.of(confirmed.holder()).renewalPeriod().toNanos() - now;
  }

  LeaderRecord nextWrite(Lease lease, long now) {
    if (unconfirmed == null) {
      LeaderRecord next = confirmed.next().withHolder(confirmed.holder().on(lease));
      for (Edit edit = waiting.poll(); edit != null; edit = waiting.poll()) {
        try {
          next = edit.change.apply(next);
          sent.add(edit);
        } catch (RuntimeException refusal) {
          edit.done.completeExceptionally(refusal);
        }
      }
      // Challengers go by a shorter lease from when it commits, even if the reply is lost.
      leadership.shorten(now, lease);
      unconfirmed = next;
    }
    return unconfirmed;
  }

  void renewed(LeaderRecord written, long sentAt) {
    renewedAt = sentAt;
    leadership.extend(sentAt, Lease.of(written.holder()));
  }

  /** Takes in what the store holds now. Anything but this term's own writing ends it. */
  void saw(LeaderRecord current) {
    if (current.equals(unconfirmed)) {
      confirmed = current;
      unconfirmed = null;
      sent.forEach(edit -> edit.done.complete(current));
      sent.clear();
    } else if (!current.equals(confirmed)) {
      leadership.end();
    }
  }

  /** A write that may have committed may have let a new member campaign, so it counts too. */
  Optional<PromiseRound> round(long now) {
    LeaderRecord possible = unconfirmed == null ? confirmed : unconfirmed;
    Lease lease = Lease.of(confirmed.holder());
    if (!lease.failsafe() || !lease.equals(Lease.of(possible.holder()))) {
      return Optional.empty();
    }
    Set<String> voters =
        Stream.concat(confirmed.roster().stream(), possible.roster().stream())
            .filter(RosterEntry::present)
            .map(RosterEntry::identity)
            .filter(identity -> !identity.equals(confirmed.holder().identity()))
            .collect(toSet());
    return Optional.of(new PromiseRound(leadership.term(), lease.length(), voters, now));
  }

  void acknowledged(PromiseRound round) {
    if (round(round.sentAt()).filter(round::equals).isPresent()) {
      leadership.extend(round.sentAt(), Lease.of(confirmed.holder()));
    }
  }

  void end() {
    leadership.end();
    long term = leadership.term();
    waiting.forEach(edit -> edit.done.completeExceptionally(new LostLeadershipException(term)));
    var unknown = new StoreException("term " + term + " ended before the store answered");
    sent.forEach(edit -> edit.done.completeExceptionally(unknown));
  }
}
