package dev.elected.group.status;

import static java.time.temporal.ChronoUnit.SECONDS;

import dev.elected.api.ActionRequest;
import dev.elected.api.ActionStatus;
import dev.elected.api.ApiName;
import dev.elected.api.ConditionReason;
import dev.elected.api.ConditionType;
import dev.elected.api.Conditions;
import dev.elected.api.Reason;
import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.api.group.ElectedGroupStatus.GroupLeader;
import dev.elected.api.group.ElectedGroupStatus.LastTerm;
import dev.elected.api.group.ElectedGroupStatus.Promotion;
import dev.elected.api.group.ElectedGroupStatus.StoreAddress;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.SwitchoverRequest;
import dev.elected.election.ElectionHistory.Answer;
import dev.elected.election.RosterEntry;
import dev.elected.election.TermEnd;
import dev.elected.group.leader.AgentSurvey;
import dev.elected.group.model.ElectionState;
import dev.elected.group.model.Problem;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the state of an election into a status, which is the same status while nothing has changed.
 */
public record GroupStatusBuilder(ElectionState state, List<Problem> problems, long generation) {
  /** An election takes far less, and so does the start of a workload whose image is there. */
  private static final Duration LEADERLESS = Duration.ofMinutes(1);

  public ElectedGroupStatus status(@Nullable StoreAddress store) {
    String since =
        Instant.ofEpochMilli(state.record().holder().sinceMillis()).truncatedTo(SECONDS).toString();
    String leading = state.leader().map(GroupPod::identity).orElse("");
    Eligibility eligibility = Eligibility.of(state);
    return new ElectedGroupStatus(
        generation,
        state
            .leader()
            .map(
                pod ->
                    new GroupLeader(state.record().idOf(leading), pod.name(), pod.address(), since))
            .orElse(null),
        state.term(),
        state.promoting().map(pod -> new Promotion(pod.name(), since)).orElse(null),
        state.lastEnd().map(this::lastTerm).orElse(null),
        state.record().history().leaders().stream()
            .filter(identity -> !identity.equals(leading))
            .map(RosterEntry::nameIn)
            .toList(),
        eligibility.members(),
        store,
        actions(),
        conditions(eligibility));
  }

  /** Whether a later look may find another status, although no event has come. */
  public static boolean changesWithTime(ElectedGroupStatus status) {
    boolean reported =
        Stream.of(ConditionType.STALLED, ConditionType.DEGRADED)
            .anyMatch(type -> type.trueIn(status.conditions()).isPresent());
    return (status.leader() == null && !reported)
        || status.members().stream().anyMatch(one -> AgentSurvey.STARTING.equals(one.message()));
  }

  /** The time that was first published for a term stays. */
  private LastTerm lastTerm(TermEnd end) {
    LastTerm known = state.candidates().group().status().lastTerm();
    String pod = RosterEntry.nameIn(end.identity());
    String what =
        end.kind() == TermEnd.EndReason.PROMOTION_FAILED
            ? "failed its promotion: " + end.detail()
            : end.detail();
    ApiName reason = end.kind()::name;
    return new LastTerm(
        end.term(),
        pod,
        reason.title(),
        Conditions.oneLine("Term %d ended: %s %s.".formatted(end.term(), pod, what)),
        known != null && known.term() == end.term()
            ? known.endTime()
            : Instant.ofEpochMilli(end.atMillis()).truncatedTo(SECONDS).toString());
  }

  /** For each kind, the answer to the token that is asked now, or else the last one given. */
  private List<ActionStatus> actions() {
    Group group = state.candidates().group();
    Map<String, ActionStatus> latest = new TreeMap<>();
    group.status().actions().forEach(old -> latest.put(old.name(), old));
    List<Answer> answers = new ArrayList<>();
    List.of(ActionRequest.SWITCHOVER, Group.RESET_ROSTER)
        .forEach(action -> SwitchoverRequest.oversized(group, action).ifPresent(answers::add));
    answers.addAll(state.refusals());
    answers.addAll(state.record().history().answers());
    for (Answer one : answers) {
      var answer =
          new ActionStatus(
              one.name(), one.token(), one.accepted() ? "Accepted" : "Refused", one.message());
      boolean asked =
          ActionRequest.in(group.annotations(), one.name()).filter(answer::answers).isPresent();
      latest.merge(one.name(), answer, (last, unused) -> asked ? answer : last);
    }
    return List.copyOf(latest.values());
  }

  private List<Condition> conditions(Eligibility eligibility) {
    boolean led = state.leader().isPresent();
    ConditionReason election = election(eligibility);
    Optional<ConditionReason> stalled = first(Problem.Severity.STALLED);
    Optional<ConditionReason> degraded =
        first(Problem.Severity.DEGRADED)
            .or(
                () ->
                    Optional.of(election).filter(unused -> stalled.isEmpty() && longLeaderless()));
    ConditionReason ready = stalled.or(() -> degraded.filter(any -> !led)).orElse(election);
    var fine = new ConditionReason(Reason.AS_EXPECTED, "");
    var conditions =
        new Conditions(
            state.candidates().group().status().conditions(),
            generation,
            Instant.ofEpochMilli(state.candidates().nowMillis()));
    return conditions
        .set(ConditionType.READY, led && stalled.isEmpty(), ready)
        .set(ConditionType.LEADER_ELECTED, led, election)
        .set(ConditionType.STALLED, stalled, fine)
        .set(ConditionType.DEGRADED, degraded, fine)
        .list();
  }

  private Optional<ConditionReason> first(Problem.Severity severity) {
    return problems.stream()
        .filter(one -> one.severity() == severity)
        .findFirst()
        .map(Problem::cause);
  }

  /** A promotion has a time-out of its own. */
  private boolean longLeaderless() {
    Instant limit = Instant.ofEpochMilli(state.candidates().nowMillis()).minus(LEADERLESS);
    return state.leader().isEmpty()
        && state.promoting().isEmpty()
        && ConditionType.LEADER_ELECTED
            .in(state.candidates().group().status().conditions())
            .filter(last -> last.getStatus().equals("False"))
            .filter(last -> Instant.parse(last.getLastTransitionTime()).isBefore(limit))
            .isPresent();
  }

  private ConditionReason election(Eligibility eligibility) {
    String term = " in term " + state.term() + ".";
    if (state.leader().isPresent()) {
      return new ConditionReason(Reason.ELECTED, state.leader().get().name() + " leads" + term);
    } else if (state.promoting().isPresent()) {
      return new ConditionReason(
          Reason.PROMOTING, state.promoting().get().name() + " is being promoted" + term);
    }
    return first(Problem.Severity.WAITING).orElseGet(eligibility::whyNoLeader);
  }
}
