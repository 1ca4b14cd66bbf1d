package dev.elected.group;

import dev.elected.api.ConditionReason;
import dev.elected.api.ConditionType;
import dev.elected.kube.EventRecorder;
import dev.elected.api.Reason;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.elected.api.ActionRequest;
import dev.elected.api.ActionStatus;
import dev.elected.api.Conditions;
import dev.elected.api.ElectedGroupStatus;
import dev.elected.api.ElectedGroupStatus.Leader;
import dev.elected.api.ElectedGroupStatus.Promotion;
import dev.elected.api.ElectedGroupStatus.StoreAddress;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Switchover;
import dev.elected.election.History.Answer;
import dev.elected.election.Member;
import dev.elected.election.policy.Policy;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a standing into a status, which is the same status while nothing has changed. */
record StatusReport(Standing standing, List<Trouble> troubles, long generation) {

  

  ElectedGroupStatus status(@Nullable StoreAddress store) {
    String since =
        Instant.ofEpochMilli(standing.record().seat().sinceMillis())
            .truncatedTo(SECONDS)
            .toString();
    String leading = standing.leader().map(GroupPod::identity).orElse("");
    return new ElectedGroupStatus(
        generation,
        standing
            .leader()
            .map(pod -> new Leader(id(pod), pod.name(), pod.address(), since))
            .orElse(null),
        standing.term(),
        standing.promoting().map(pod -> new Promotion(pod.name(), since)).orElse(null),
        standing.record().history().leaders().stream()
            .filter(identity -> !identity.equals(leading))
            .map(Member::nameIn)
            .toList(),
        members(),
        store,
        actions(),
        conditions());
  }

  static void recordChanges(ElectedGroupStatus before, ElectedGroupStatus after, EventRecorder events) {
    List<Condition> changed =
        after.conditions().stream()
            .filter(now -> before.conditions().stream().noneMatch(old -> old.getType().equals(now.getType()) && old.getMessage().equals(now.getMessage())))
            .toList();
    ConditionType.LEADER_ELECTED.in(changed).ifPresent(events::normal);
    ConditionType.STALLED.trueIn(changed).ifPresent(events::warning);
    ConditionType.DEGRADED.trueIn(changed).ifPresent(events::warning);
  }

  private int id(GroupPod pod) {
    return standing.record().member(pod.identity()).map(Member::id).orElse(0);
  }

  private List<ElectedGroupStatus.Member> members() {
    Policy policy = standing.field().policy(standing.record());
    return standing.record().roster().stream()
        .flatMap(
            member ->
                policy.candidate(member.identity()).stream()
                    .map(policy::objection)
                    .map(
                        objection ->
                            new ElectedGroupStatus.Member(
                                member.id(),
                                member.name(),
                                objection.isEmpty(),
                                objection.map(Conditions::oneLine).orElse(null))))
        .toList();
  }

  /** For each kind, the answer to the token that is asked now, or else the last one given. */
  private List<ActionStatus> actions() {
    Group group = standing.field().group();
    Map<String, ActionStatus> latest = new TreeMap<>();
    group.status().actions().forEach(old -> latest.put(old.name(), old));
    Stream<Answer> oversized =
        Stream.of(ActionRequest.SWITCHOVER, Group.RESET_ROSTER)
            .flatMap(action -> Switchover.oversized(group, action).stream());
    Stream.of(
            oversized, standing.refusals().stream(), standing.record().history().answers().stream())
        .flatMap(answers -> answers)
        .map(
            one ->
                new ActionStatus(
                    one.name(),
                    one.token(),
                    one.accepted() ? "Accepted" : "Refused",
                    one.message()))
        .filter(
            answer ->
                !latest.containsKey(answer.name())
                    || ActionRequest.in(group.annotations(), answer.name())
                        .filter(answer::answers)
                        .isPresent())
        .forEachOrdered(answer -> latest.put(answer.name(), answer));
    return List.copyOf(latest.values());
  }

  private List<Condition> conditions() {
    Optional<ConditionReason> stalled =
        troubles.stream().filter(Trouble::stalls).findFirst().map(Trouble::cause);
    Optional<ConditionReason> degraded =
        troubles.stream().filter(one -> !one.stalls()).findFirst().map(Trouble::cause);
    boolean led = standing.leader().isPresent();
    ConditionReason election = election();
    ConditionReason ready = stalled.or(() -> degraded.filter(any -> !led)).orElse(election);
    var fine = new ConditionReason(Reason.AS_EXPECTED, "");
    var conditions =
        new Conditions(
            standing.field().group().status().conditions(),
            generation,
            Instant.ofEpochMilli(standing.field().nowMillis()));
    return conditions
        .set(ConditionType.READY, led && stalled.isEmpty(), ready)
        .set(ConditionType.LEADER_ELECTED, led, election)
        .set(ConditionType.STALLED, stalled.isPresent(), stalled.orElse(fine))
        .set(ConditionType.DEGRADED, degraded.isPresent(), degraded.orElse(fine))
        .list();
  }

  private ConditionReason election() {
    String term = " in term " + standing.term() + ".";
    if (standing.leader().isPresent()) {
      return new ConditionReason(Reason.ELECTED, standing.leader().get().name() + " leads" + term);
    } else if (standing.promoting().isPresent()) {
      return new ConditionReason(Reason.PROMOTING, standing.promoting().get().name() + " is being promoted" + term);
    } else if (standing.field().pods().isEmpty()) {
      return new ConditionReason(Reason.NO_PODS, "No pod matches spec.selector.");
    } else if (standing.field().group().hasAgents()) {
      return new ConditionReason(Reason.NO_AGENT_LEADS, "No agent holds the lease. If this lasts, read the agents' logs.");
    } else if (standing.field().policy(standing.record()).ranking().isEmpty()) {
      return new ConditionReason(Reason.NO_CANDIDATE, "No pod may lead; status.members says why.");
    }
    return new ConditionReason(Reason.ELECTING, "The next leader waits for a probe, a demote hook or the store.");
  }
}
