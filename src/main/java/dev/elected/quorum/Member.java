package dev.elected.quorum;

import java.time.Duration;
import java.util.Optional;

/**
 * Everything that was seen under one member ID.
 *
 * @param downFor how long this pod has not served while a quorum did
 * @param error why it did not answer or, without a pod, why Kubernetes makes none; may be empty
 */
public record Member(
    MemberId id,
    Optional<PodState> pod,
    Disk disk,
    Optional<Report> report,
    Duration downFor,
    String error) {

  public Member(
      MemberId id, Optional<PodState> pod, Disk disk, Optional<Report> report, Duration downFor) {
    this(id, pod, disk, report, downFor, "");
  }

  Member downFor(Duration time) {
    return new Member(id, pod, disk, report, time, error);
  }

  /** Whether Kubernetes turns its pod down. */
  public boolean podRefused() {
    return pod.isEmpty() && !error.isEmpty();
  }

  /** Whether its readiness probe finds it in a quorum, and the operator gets no answer. */
  public boolean unobservable() {
    return report.isEmpty() && podReady() && !terminating();
  }

  /** Whether its server runs and may be on its way into the quorum. */
  public boolean loading() {
    return !serves()
        && !podReady()
        && fault().isEmpty()
        && pod.flatMap(PodState::runningFor).isPresent();
  }

  public Role role() {
    return report.map(Report::role).orElse(Role.UNKNOWN);
  }

  public boolean serves() {
    return role() != Role.UNKNOWN;
  }

  public boolean needs(Need need) {
    return report.isPresent() && report.get().needs().contains(need);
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
    return report.isPresent() || terminating()
        ? Optional.empty()
        : pod.filter(state -> !state.fails(PodState.Kind.SIDECAR))
            .flatMap(PodState::fault)
            .map(PodState.Fault::cause);
  }

  public boolean podReady() {
    return pod.flatMap(PodState::readyFor).isPresent();
  }

  public String podUid() {
    return pod.map(PodState::uid).orElse("");
  }
}
