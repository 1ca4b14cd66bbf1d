package dev.elected.quorum.member;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Optional;

/**
 * Everything that was seen under one member ID.
 *
 * @param downFor how long this pod has not served while a quorum did
 * @param error why it did not answer or, without a pod, why Kubernetes makes none; may be empty
 */
@RecordBuilder
public record ObservedMember(
    MemberId id,
    Optional<PodState> pod,
    Disk disk,
    Optional<MemberStatus> status,
    Duration downFor,
    String error)
    implements ObservedMemberBuilder.With {

  /** Whether Kubernetes turns its pod down. */
  public boolean podRefused() {
    return pod.isEmpty() && !error.isEmpty();
  }

  /** Whether its readiness probe finds it in a quorum, and the operator gets no answer. */
  public boolean unobservable() {
    return status.isEmpty() && podReady() && !terminating();
  }

  /** Whether its server runs and may be on its way into the quorum. */
  public boolean loading() {
    return !serves() && !podReady() && fault().isEmpty() && runningFor().isPresent();
  }

  /** Absent unless its server's container runs. */
  public Optional<Duration> runningFor() {
    return pod.flatMap(PodState::runningFor);
  }

  /** Whether its pod is still there after its grace period, as on a dead node. */
  public boolean overdue() {
    return pod.isPresent() && pod.get().life() == PodState.Life.OVERDUE;
  }

  public Optional<Membership> membership() {
    return status.flatMap(MemberStatus::membership);
  }

  public Role role() {
    return status.map(MemberStatus::role).orElse(Role.UNKNOWN);
  }

  public boolean serves() {
    return role() != Role.UNKNOWN;
  }

  public boolean needs(MaintenanceNeed need) {
    return status.isPresent() && status.get().needs().contains(need);
  }

  public boolean hasPod(String uid) {
    return pod.isPresent() && pod.get().uid().equals(uid);
  }

  public boolean runs(String revision) {
    return pod.isPresent() && pod.get().revision().equals(revision);
  }

  public boolean terminating() {
    return pod.isPresent() && pod.get().terminating();
  }

  /** Why it cannot start. A member that answers has started, whatever its pod still says. */
  public Optional<String> fault() {
    return status.isPresent() || terminating()
        ? Optional.empty()
        : pod.filter(state -> !state.fails(PodState.FaultKind.SIDECAR))
            .flatMap(PodState::fault)
            .map(PodState.Fault::cause);
  }

  public boolean podReady() {
    return pod.flatMap(PodState::readyFor).isPresent();
  }

  public String podUid() {
    return pod.map(PodState::uid).orElse("");
  }

  public PodState.Location location() {
    return pod.map(PodState::location).orElse(PodState.Location.NOWHERE);
  }
}
