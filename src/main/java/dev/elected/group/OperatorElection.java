package dev.elected.group;

import dev.elected.api.Reason;
import dev.elected.api.ElectedGroupSpec;
import dev.elected.candidacy.Checkup;
import dev.elected.candidacy.Examiner;
import dev.elected.candidacy.Field;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Probes;
import dev.elected.candidacy.Switchover;
import dev.elected.support.Threads;
import dev.elected.election.History.Cause;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Leadership;
import dev.elected.election.Store;
import dev.elected.election.StoreException;
import dev.elected.election.Stored;
import dev.elected.election.lease.ForeignRecordException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Operator mode: the operator probes, chooses, records and calls the hooks. */
final class OperatorElection implements Election {
  private final Store store;
  private final Leadership operator;
  private final Runnable poke;
  private final Examiner examiner;
  private final Hooks hooks;
  private volatile ElectedGroupSpec spec;
  private LeaderRecord newest = LeaderRecord.BLANK;
  private volatile Object verdicts = List.of();
  private volatile boolean awaitingRound;
  private boolean started;
  private boolean recorded;
  private @Nullable Future<?> reminder;

  OperatorElection(
      Group group, Store store, Leadership operator, Runnable poke, BooleanSupplier crowded) {
    this.store = store;
    this.operator = operator;
    this.poke = poke;
    this.spec = group.spec();
    this.examiner =
        new Examiner((pod, timeout) -> Probes.run(spec, pod, timeout), this::examined, crowded);
    this.hooks = new Hooks(poke);
  }

  @Override
  public Optional<Standing> advance(Group group, List<GroupPod> pods) {
    spec = group.spec();
    List<GroupPod> probed =
        pods.stream().filter(pod -> Probes.wanted(spec) && pod.addressable()).toList();
    examiner.examine(probed, newest.seat().holder(), group.lease().length());
    awaitingRound = true; // Before the checkup is read, so that the end of no round is missed.
    Checkup checkup = examiner.checkup();
    var field = new Field(group, pods, checkup.of(probed), System.currentTimeMillis());
    if (!started && field.awaitsProbes()) {
      return Optional.empty();
    }
    if (!checkup.complete() && aboutToChoose(field)) {
      examiner.hurry();
      return Optional.empty();
    }
    awaitingRound = false;
    started = true;
    List<Trouble> troubles = new ArrayList<>();
    recorded = false;
    try {
      record(field);
      recorded = true;
    } catch (ForeignRecordException e) {
      troubles.add(Trouble.foreignLease(group.leaseName()));
    } catch (StoreException e) {
      troubles.add(Trouble.storeUnavailable(String.valueOf(e.getMessage())));
    }
    if (checkup.blind()) {
      troubles.add(
          Trouble.degraded(Reason.PODS_UNREACHABLE,
              "Most of the group's nodes do not answer the operator's probes, so it deposes nobody"
                  + " for silence. Check the operator's own network, and any NetworkPolicy."));
    }
    LeaderRecord record = Recovery.of(newest, group, pods);
    examiner.examine(probed, record.seat().holder(), group.lease().length());
    boolean failed =
        field
            .policy(record)
            .departure(record.seat().holder())
            .filter(departure -> departure.cause() == Cause.UNFIT)
            .isPresent();
    remindIfWaiting(group, record);
    return Optional.of(new Standing(field, record, !failed, List.of(), troubles));
  }

  /** Followers are seldom probed while all is well, so a choice starts with a fresh round. */
  private boolean aboutToChoose(Field field) {
    return field.policy(newest).departure(newest.seat().holder()).isPresent()
        || Switchover.pending(field.group(), newest).isPresent();
  }

  private void examined() {
    Object now = examiner.checkup().verdicts(spec.maxLoad());
    if (awaitingRound || !now.equals(verdicts)) {
      verdicts = now;
      poke.run();
    }
  }

  /** Only the operator writes, so a store that went back is put right at once, leader and all. */
  private void record(Field field) {
    for (int tries = 0; tries < 2; tries++) {
      Stored stored = store.read();
      if (!newest.newerThan(stored.record())) {
        newest = stored.record();
      }
      LeaderRecord next =
          hooks.succession(field).after(Recovery.of(newest, field.group(), field.pods()));
      if (!stored.missing() && next.equals(stored.record())) {
        return;
      }
      operator.check();
      if (store.replace(stored, next.next()).isPresent()) {
        newest = next.next();
        return;
      }
    }
    throw new StoreException("Something else keeps changing the record.");
  }

  /** Back-offs end with time alone, which no event announces. */
  private void remindIfWaiting(Group group, LeaderRecord record) {
    if (reminder != null) {
      reminder.cancel(false);
    }
    boolean backingOff =
        record.seat().vacant()
            && record.history().setbacks().stream()
                .anyMatch(setback -> setback.cause() == Cause.PROMOTION_FAILED);
    if (backingOff || hooks.waiting()) {
      reminder = Threads.after(group.lease().length().dividedBy(2), poke);
    }
  }

  /** A hook carries a term, so status shows that term first, and it is never given out again. */
  @Override
  public void published(Standing standing) {
    if (recorded) {
      operator.check();
      hooks.follow(standing.field(), standing.record());
    }
  }

  @Override
  public void close() {
    examiner.close();
    hooks.close();
  }
}
