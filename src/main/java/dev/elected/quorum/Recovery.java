package dev.elected.quorum;

import dev.elected.api.Reason;
import dev.elected.quorum.Refounding.Stage;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Carries a {@link Refounding} through. Every old server is known to have stopped before a disk is
 * chosen, and none starts on its old disk again, so no second cluster can form.
 */
final class Recovery {
  private Recovery() {}

  static Optional<Step> next(Situation now) {
    return now.ledger()
        .refounding()
        .map(
            work ->
                switch (work.stage()) {
                  case STOPPING -> stop(now, work);
                  case SURVEYING -> survey(now, work);
                  case REFOUNDING -> refound(now, work.founder().orElseThrow());
                  case RESTORING -> restore(now, work);
                });
  }

  private static Step stop(Situation now, Refounding work) {
    if (now.safety().everyServerHasStopped(now.seen())) {
      var next = new Refounding(work.token(), Stage.SURVEYING, Optional.empty());
      return Step.of(Reason.RECOVERING, "Every member has stopped.")
          .recording(now.ledger().withRefounding(Optional.of(next)));
    }
    List<MemberId> overdue =
        now.seen().members().values().stream()
            .filter(
                member ->
                    member.pod().filter(pod -> pod.life() == PodState.Life.OVERDUE).isPresent())
            .map(Member::id)
            .toList();
    return overdue.isEmpty()
        ? Step.waitFor(Reason.RECOVERING, "Stopping every member.")
        : Step.waitFor(
            Reason.WAITING_FOR_OLD_POD,
            "The recovery waits for the pods of members %s, which are not known to have stopped. Once a"
                + " node is off, delete it or taint it node.kubernetes.io/out-of-service=nodeshutdown:NoExecute.",
            overdue);
  }

  private static Step survey(Situation now, Refounding work) {
    List<MemberId> disks =
        now.ledger().seats().stream()
            .filter(seat -> mayHoldData(seat, now.member(seat).disk()))
            .map(Seat::id)
            .toList();
    Map<MemberId, Errand> errands = now.seen().errands();
    Optional<MemberId> unasked = disks.stream().filter(id -> !errands.containsKey(id)).findFirst();
    if (unasked.isPresent()) {
      return Step.of(Reason.RECOVERING, "Reading the disk of member %s.", unasked.get())
          .doing(new Action.RunErrand(unasked.get()));
    }
    List<MemberId> read = disks.stream().filter(id -> is(now, id, Errand.State.DONE)).toList();
    return disks.stream()
        .filter(id -> is(now, id, Errand.State.RUNNING))
        .findFirst()
        .map(
            id ->
                Step.waitFor(
                    Reason.RECOVERING, "Reading the disk of member %s. %s", id, said(now, id)))
        .or(
            () ->
                disks.stream()
                    .filter(id -> is(now, id, Errand.State.STUCK))
                    .findFirst()
                    .map(id -> unread(now, id, !read.isEmpty())))
        .or(
            () ->
                read.stream()
                    .filter(id -> now.safety().holdsNewestData(id, errands))
                    .findFirst()
                    .map(id -> choose(now, work, id, read)))
        .orElseGet(
            () ->
                Step.waitFor(
                    Reason.RECOVERY_FAILED,
                    "No disk holds any data, and all stay stopped. Put one back and ask again with a new token, or restore a backup under another name."));
  }

  /**
   * Those that an earlier recovery left behind count too, since its founder may never have served.
   */
  private static boolean mayHoldData(Seat seat, Disk disk) {
    return !disk.claimUids().isEmpty()
        && !disk.deleted()
        && (seat.mayStart() || (seat.phase() == Seat.Phase.RETIRED && seat.condemned()));
  }

  /** It may hold the newest writes, and would be deleted once another disk has been chosen. */
  private static Step unread(Situation now, MemberId id, boolean anotherHoldsData) {
    return Step.waitFor(
        Reason.RECOVERY_FAILED,
        "The disk of member %s cannot be read. %s %s",
        id,
        anotherHoldsData
            ? "Mend that; or delete its claims, and the recovery goes on without it."
            : "No other disk is known to hold the data, so keep it, and mend that.",
        said(now, id));
  }

  private static Step choose(Situation now, Refounding work, MemberId id, List<MemberId> read) {
    var next = new Refounding(work.token(), Stage.REFOUNDING, Optional.of(id));
    return Step.of(
            Reason.RECOVERING,
            "Of members %s, member %s has the newest data. %s",
            read,
            id,
            said(now, id))
        .recording(now.ledger().withRefounding(Optional.of(next)));
  }

  private static Step refound(Situation now, MemberId founder) {
    if (is(now, founder, Errand.State.STUCK) || now.seen().member(founder).disk().deleted()) {
      return Step.waitFor(
          Reason.RECOVERY_FAILED,
          "The disk of member %s cannot found a cluster, and all stay stopped. Mend that, and ask again"
              + " with a new token. %s",
          founder,
          said(now, founder));
    }
    return run(
        now, founder, Reason.RECOVERING, "Founding a cluster of one on the disk of member %s. %s");
  }

  private static Step restore(Situation now, Refounding work) {
    MemberId founder = work.founder().orElseThrow();
    Optional<String> source = now.wanted().restore();
    if (source.isPresent() && !source.get().equals(work.token())) {
      return Step.of(Reason.RESTORING, "spec.restoreFrom has changed.")
          .recording(now.ledger().withRefounding(source.map(Refounding::restore)));
    }
    if (is(now, founder, Errand.State.STUCK)) {
      return Step.waitFor(
          Reason.BACKUP_REFUSED,
          "%s Nothing has started; correct spec.restoreFrom.",
          said(now, founder));
    }
    if (source.isEmpty() && !now.seen().errands().containsKey(founder)) {
      return Step.waitFor(
          Reason.BACKUP_REFUSED,
          "spec.restoreFrom is gone, and the restore has not ended. Put it back; or, to start empty,"
              + " delete this resource and its claims.");
    }
    return run(now, founder, Reason.RESTORING, "Restoring the backup to the disk of member %s. %s");
  }

  private static Step run(Situation now, MemberId founder, Reason reason, String message) {
    if (is(now, founder, Errand.State.DONE)) {
      return Step.of(reason, "Member %s founds a cluster of one. %s", founder, said(now, founder))
          .recording(
              reason == Reason.RESTORING
                  ? foundedBy(now, founder).withGoodRevision(now.wanted().revision())
                  : foundedBy(now, founder));
    }
    Step waiting = Step.waitFor(reason, message, founder, said(now, founder));
    return now.seen().errands().containsKey(founder)
        ? waiting
        : waiting.doing(new Action.RunErrand(founder));
  }

  /** The other disks stay until the founder has been seen to serve. */
  private static Ledger foundedBy(Situation now, MemberId founder) {
    return now.ledger()
        .withSeats(
            now.ledger().seats().stream()
                .map(
                    seat ->
                        seat.id().equals(founder)
                            ? Seat.of(founder, Seat.Phase.VOTING)
                            : Seat.retired(now.member(seat)).condemn())
                .toList())
        .withRefounding(Optional.empty());
  }

  private static boolean is(Situation now, MemberId id, Errand.State state) {
    return now.seen().errand(id).filter(errand -> errand.state() == state).isPresent();
  }

  private static String said(Situation now, MemberId id) {
    return now.seen().errand(id).map(Errand::message).orElse("");
  }
}
