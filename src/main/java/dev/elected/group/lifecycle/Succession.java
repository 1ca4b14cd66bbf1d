package dev.elected.group.lifecycle;

import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.Demotion;
import dev.elected.election.ElectionHistory;
import dev.elected.election.Holder;
import dev.elected.election.LeaderRecord;
import dev.elected.election.RosterEntry;
import dev.elected.election.TermEnd;
import dev.elected.election.policy.Departure;
import dev.elected.group.model.RecordRebuild;
import dev.elected.support.TokenFloor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How a group goes on from an earlier one of its name. Pure functions.
 *
 * @param first the record that it starts from, whose term is above or at every earlier one
 * @param holder an agent that may be leading still; else empty
 * @param notBefore when any earlier lease has run out
 */
public record Succession(LeaderRecord first, String holder, Instant notBefore) {
  /** A restore may bring the group back before its record. */
  private static final Duration RESTORE = Duration.ofSeconds(30);

  /** What a deleted group leaves for the next: its term, and who has yet to step down. */
  public static LeaderRecord lastWords(LeaderRecord last, Group group, Instant now) {
    String holder = last.holder().identity();
    ElectionHistory history =
        last.history()
            .withLeaders(List.of())
            .withDepartures(List.of())
            .withSuccessor("")
            .withAnswers(List.of());
    LeaderRecord words = LeaderRecord.BLANK.withTerm(last.term());
    if (last.member(holder).isEmpty()) {
      return words.withHistory(history);
    }
    long lease = group.agentsLease().toMillis();
    TermEnd end = Departure.GROUP_DELETED.of(holder, last.term(), now.toEpochMilli());
    return words
        .withHolder(new Holder(holder, "", lease, false, false, now.toEpochMilli()))
        .withHistory(history.with(Demotion.of(holder, last.term())).withLastEnd(end));
  }

  /** After a deletion that the operator saw through. An orphaned record brings its state along. */
  public static Succession afterDeletion(LeaderRecord words, Optional<LeaderRecord> orphan) {
    Holder holder = words.holder();
    LeaderRecord kept = orphan.orElse(LeaderRecord.BLANK);
    return new Succession(
        startingAt(Math.max(words.term(), kept.term()), kept, words.history()),
        holder.identity(),
        Instant.ofEpochMilli(holder.sinceMillis() + holder.leaseMillis()));
  }

  /**
   * After a restore, or a deletion behind the operator's back. Nothing says how far the earlier
   * group got, so the term goes on from the clock.
   *
   * @param earlierLease that of the earlier group's agents, who can run only in older pods
   */
  public static Succession afterLoss(
      long known,
      Duration earlierLease,
      Optional<LeaderRecord> orphan,
      Group group,
      List<GroupPod> pods,
      Instant created) {
    LeaderRecord kept = orphan.orElseGet(() -> RecordRebuild.of(LeaderRecord.BLANK, group, pods));
    long term =
        new TokenFloor(created)
            .termAfter(Math.max(known, Math.max(kept.term(), group.termFloor(pods))));
    boolean olderPods =
        pods.stream()
            .anyMatch(pod -> pod.origin().createdTime().compareTo(created.toString()) <= 0);
    Duration lease = orphan.isPresent() || olderPods ? earlierLease : Duration.ZERO;
    boolean waits = orphan.isEmpty() && group.hasAgents() && lease.compareTo(RESTORE) < 0;
    Instant ended =
        kept.holder().entombed() ? Instant.ofEpochMilli(kept.holder().sinceMillis()) : created;
    LeaderRecord words = lastWords(kept, group, ended);
    return new Succession(
        startingAt(term, kept, words.history()),
        orphan.isPresent() ? words.holder().identity() : "",
        orphan.isPresent() && words.holder().vacant()
            ? created
            : ended.plus(waits ? RESTORE : lease));
  }

  private static LeaderRecord startingAt(long term, LeaderRecord kept, ElectionHistory history) {
    List<RosterEntry> reserved =
        kept.roster().stream()
            .filter(RosterEntry::reserved)
            .map(member -> new RosterEntry(member.id(), member.name(), "", true))
            .toList();
    return new LeaderRecord(
        term,
        0,
        Holder.VACANT,
        reserved,
        history.withAnswers(kept.history().answers()),
        kept.state());
  }
}
