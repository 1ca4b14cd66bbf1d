package dev.elected.group;

import dev.elected.api.Reason;
import dev.elected.candidacy.Field;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Switchover;
import dev.elected.election.Campaign;
import dev.elected.election.Candidacy;
import dev.elected.election.History.Answer;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Lease;
import dev.elected.election.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Agent mode: the operator follows the record as a bystander, only to publish it. */
final class AgentElection implements Election, Candidacy {
  private final Campaign bystander;
  private final Runnable poke;
  private volatile Lease lease;
  private List<Object> lastNews = List.of();

  AgentElection(Group group, Store store, Runnable poke) {
    this.poke = poke;
    this.lease = group.lease();
    this.bystander = Campaign.start(store, "operator", this);
    bystander.onChange(this::pokeIfNews);
  }

  @Override
  public Lease lease() {
    return lease;
  }

  @Override
  public Optional<Duration> deference(LeaderRecord record) {
    return Optional.empty();
  }

  /** Renewals and the shared state are no news to status. */
  private synchronized void pokeIfNews() {
    List<Object> news =
        List.of(
            bystander
                .record()
                .map(now -> List.of(now.term(), now.seat(), now.roster(), now.history())),
            bystander.holderLives(),
            bystander.failure().isEmpty());
    if (!news.equals(lastNews)) {
      lastNews = news;
      poke.run();
    }
  }

  @Override
  public Optional<Standing> advance(Group group, List<GroupPod> pods) {
    lease = group.lease();
    String failure = bystander.failure();
    if (bystander.record().isEmpty() && failure.isEmpty()) {
      return Optional.empty();
    }
    var field = new Field(group, pods, Map.of(), System.currentTimeMillis());
    LeaderRecord record = Recovery.of(bystander.record().orElse(LeaderRecord.BLANK), group, pods);
    GroupPod.Phase phase =
        field.pod(record.seat().holder()).map(GroupPod::phase).orElse(GroupPod.Phase.ENDED);
    // An operator that cannot read the store cannot tell that a lease ran out. Nor can it see the
    // promises that keep a Failsafe leader.
    boolean unseen = !failure.isEmpty() || record.seat().failsafe();
    boolean held =
        phase != GroupPod.Phase.ENDED
            && (bystander.holderLives() || (unseen && phase == GroupPod.Phase.READY));
    List<Trouble> troubles = new ArrayList<>();
    if (!failure.isEmpty()) {
      troubles.add(Trouble.storeUnavailable(failure));
    }
    if (record.seat().failsafe()
        && !held
        && record.roster().stream().noneMatch(member -> field.pod(member.identity()).isPresent())) {
      troubles.add(
          Trouble.degraded(Reason.ROSTER_GONE,
              "No pod of the Failsafe roster is left, and no other may campaign. Once you know that"
                  + " the old pods have stopped, set the annotation elected.dev/reset-roster to a"
                  + " new token."));
    }
    List<Answer> refusals =
        held || record.term() == 0
            ? List.of()
            : Switchover.answer(field, record).history().answers().stream()
                .filter(answer -> !answer.accepted())
                .toList();
    return Optional.of(new Standing(field, record, held, refusals, troubles));
  }

  @Override
  public void close() {
    bystander.close();
  }
}
