package dev.elected.group.leader;

import dev.elected.api.Reason;
import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.SwitchoverRequest;
import dev.elected.election.Campaign;
import dev.elected.election.Candidacy;
import dev.elected.election.ElectionHistory.Answer;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Lease;
import dev.elected.election.Store;
import dev.elected.group.model.ElectionState;
import dev.elected.group.model.Problem;
import dev.elected.group.model.RecordRebuild;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Agent mode: the operator follows the record as a bystander, only to publish it. */
public final class AgentElection implements Election, Candidacy {
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);

  private final Campaign bystander;
  private final AgentSurvey survey;
  private final Runnable trigger;
  private final BooleanSupplier crowded;
  private volatile Lease lease;
  private List<Object> lastNews = List.of();

  public AgentElection(Group group, Store store, Runnable trigger, BooleanSupplier crowded) {
    this.survey = new AgentSurvey(group, trigger, crowded);
    this.trigger = trigger;
    this.crowded = crowded;
    this.lease = group.lease();
    this.bystander = Campaign.start(store, "operator", this);
    bystander.onChange(this::triggerIfChanged);
  }

  @Override
  public Lease lease() {
    return lease;
  }

  @Override
  public Optional<Duration> bidDelay(LeaderRecord record) {
    return Optional.empty();
  }

  /** A watch brings the news. The polls behind it would add up over many groups with no leader. */
  @Override
  public Duration backOff(Duration trouble) {
    return crowded.getAsBoolean()
        ? Collections.min(List.of(trouble.dividedBy(2), LONGEST_BACK_OFF))
        : Duration.ZERO;
  }

  @Override
  public boolean disputes(ElectedGroupStatus status) {
    return bystander
        .record()
        .filter(now -> now.term() != status.term() || !bystander.holderLives())
        .isPresent();
  }

  /** Renewals and the shared state are no news to status. */
  private synchronized void triggerIfChanged() {
    List<Object> news =
        List.of(
            bystander
                .record()
                .map(now -> List.of(now.term(), now.holder(), now.roster(), now.history())),
            bystander.holderLives(),
            bystander.failure().isEmpty());
    if (!news.equals(lastNews)) {
      lastNews = news;
      trigger.run();
    }
  }

  @Override
  public Optional<ElectionState> advance(Group group, List<GroupPod> pods) {
    lease = group.lease();
    String failure = bystander.failure();
    if (bystander.record().isEmpty() && failure.isEmpty()) {
      return Optional.empty();
    }
    var candidates = new Candidates(group, pods, Map.of(), System.currentTimeMillis());
    LeaderRecord record =
        RecordRebuild.of(bystander.record().orElse(LeaderRecord.BLANK), group, pods);
    GroupPod.PodPhase phase =
        candidates
            .pod(record.holder().identity())
            .map(GroupPod::phase)
            .orElse(GroupPod.PodPhase.ENDED);
    // An operator that cannot read the store cannot tell that a lease ran out. Nor can it see the
    // promises that keep a Failsafe leader.
    boolean unseen =
        (!failure.isEmpty() && !bystander.holderLapsed()) || record.holder().failsafe();
    boolean held =
        phase != GroupPod.PodPhase.ENDED
            && (bystander.holderLives() || (unseen && phase == GroupPod.PodPhase.READY));
    List<Problem> problems = new ArrayList<>();
    if (!failure.isEmpty()) {
      problems.add(Problem.storeUnavailable(failure));
    }
    if (record.holder().failsafe()
        && !held
        && record.roster().stream()
            .noneMatch(member -> candidates.pod(member.identity()).isPresent())) {
      problems.add(
          Problem.degraded(
              Reason.ROSTER_GONE,
              "No pod of the Failsafe roster is left, and no other may campaign. Once you know that"
                  + " the old pods have stopped, set the annotation elected.dev/reset-roster to a"
                  + " new token."));
    }
    List<Answer> refusals =
        held || record.term() == 0
            ? List.of()
            : SwitchoverRequest.answer(candidates, record).history().answers().stream()
                .filter(answer -> !answer.accepted())
                .toList();
    Map<String, String> objections =
        survey.objections(pods, held ? record.holder().identity() : "");
    return Optional.of(new ElectionState(candidates, record, held, refusals, problems, objections));
  }

  @Override
  public void close() {
    survey.close();
    bystander.close();
  }
}
