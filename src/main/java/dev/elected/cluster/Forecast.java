package dev.elected.cluster;

import java.time.Instant;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.NotYet;
import dev.elected.quorum.Observation;
import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.ElectedCluster;
import dev.elected.api.Refusal;
import dev.elected.quorum.Action;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.Planner;
import dev.elected.api.Reason;
import dev.elected.quorum.Seat;
import dev.elected.quorum.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the operator would do for a spec: the real validator and planner, run against an {@link
 * IdealCluster}. It writes nothing.
 *
 * @param restarts the pods that restart, in order
 * @param reason where it ends: at rest, at a wait, or with a refusal of the spec
 */
public record Forecast(
    List<Stage> steps,
    List<String> restarts,
    List<String> notes,
    boolean refused,
    Reason reason, String message) {
  private static final int MOST_STEPS = 20_000;

  /**
   * One step that a user would notice, and the cluster just after it.
   *
   * @param tolerates further failures; negative while there is no quorum
   */
  public record Stage(Reason reason, String message, int voters, int tolerates) {}

  /** For a resource with the new spec and the present status. */
  public static Forecast of(ElectedCluster resource, PreviewReader kube) {
    try {
      return run(Subject.read(resource, kube, List.of(), Instant.now()), kube);
    } catch (Refusal refusal) {
      return withoutSteps(List.of(), true, refusal.reason(), refusal.message());
    } catch (NotYet wait) {
      return withoutSteps(List.of(), false, Reason.WAITING_FOR_KUBERNETES, KubeErrors.causeOf(wait));
    }
  }

  private static Forecast withoutSteps(List<String> notes, boolean refused, Reason reason, String message) {
    return new Forecast(List.of(), List.of(), notes, refused, reason, message);
  }

  private static Forecast run(Subject subject, PreviewReader kube) {
    ClusterRecord record = Adoption.recordFor(subject, kube);
    var world = new IdealCluster(subject, record.ledger());
    var assumptions = new PreviewAssumptions(subject, record, kube);
    SpecJudge validator = assumptions.validator();
    Observation seen = world.observe(record.ledger());
    var asked = new Actions(record, subject.status().actions());
    Actions answered = asked.answer(subject, seen);
    Intent intent = validator.judge(answered.record(), seen);
    if (intent.refusal().isPresent()) {
      throw intent.refusal().get();
    }
    List<String> notes = notes(subject, assumptions);
    if (subject.spec().paused()) {
      return withoutSteps(notes, false, Reason.PAUSED, "spec.paused is set, so nothing is changed.");
    }
    answered.answers().stream()
        .filter(answer -> !asked.answers().contains(answer))
        .forEach(answer -> notes.add("elected.dev/" + answer.name() + ": " + answer.message()));
    return follow(subject, validator, intent.record(), world, notes);
  }

  private static List<String> notes(Subject subject, PreviewAssumptions assumptions) {
    List<String> notes = new ArrayList<>();
    if (assumptions.record().accepted().isEmpty() && assumptions.record().ledger().founders() > 0) {
      notes.add("The claims of an earlier cluster are kept, so it starts with their data.");
    }
    List<String> growing = new ClaimSizes(subject, subject.spec().storage()).growing();
    if (!growing.isEmpty()) {
      notes.add("The claims " + growing + " grow in place.");
    }
    int size = subject.spec().replicas();
    if (size % 2 == 0) {
      notes.add("%d members tolerate no more failures than %d.".formatted(size, size - 1));
    }
    if (assumptions.needsNewCertificates()) {
      notes.add("The certificates change. A new CA takes more rounds of restarts than are shown.");
    }
    if (!assumptions.kube().forbiddenKinds().isEmpty()) {
      notes.add("You lack the rights to check " + assumptions.kube().forbiddenKinds() + ", so the operator may yet refuse the spec.");
    }
    return notes;
  }

  private static Forecast follow(
      Subject subject, SpecJudge validator, ClusterRecord first, IdealCluster world, List<String> notes) {
    var planner = new Planner(subject.engine().traits());
    List<Stage> stages = new ArrayList<>();
    List<String> restarts = new ArrayList<>();
    ClusterRecord record = first;
    Stage last = new Stage(Reason.SETTLED, "", world.voters(), world.tolerates());
    for (int count = 0; count < MOST_STEPS; count++) {
      Intent intent = validator.judge(record, world.observe(record.ledger()));
      Ledger before = intent.record().ledger();
      Step step = planner.next(intent.wanted(), world.observe(before));
      Ledger after = step.ledger().orElse(before);
      if (after.refounding().isPresent()) {
        return new Forecast(
            stages,
            restarts,
            notes,
            false,
            Reason.REFOUNDING,
            "A restore or recovery comes first, and its steps depend on the data.");
      } else if (step.waits() && !world.catchUp(after)) {
        return new Forecast(stages, restarts, notes, false, step.reason(), step.message());
      }
      record = intent.record().with(after);
      step.action().ifPresent(action -> world.perform(action, after));
      Optional<Action.DeletePod> stop =
          step.action()
              .filter(Action.DeletePod.class::isInstance)
              .map(Action.DeletePod.class::cast);
      // A restart is shown at its worst, with the pod gone.
      boolean moved = stop.isEmpty() && world.catchUp(after);
      var stage =
          new Stage(step.reason(), step.message(), world.voters(), world.tolerates());
      if (stop.isPresent()) {
        world.catchUp(after);
        after
            .seat(stop.get().member())
            .filter(Seat::votes)
            .ifPresent(seat -> restarts.add(subject.names().member(seat.id())));
      }
      boolean shifts = stage.voters() != last.voters() || stage.tolerates() != last.tolerates();
      if (moved || shifts || step.action().isPresent() || step.reason() == Reason.SWITCHING_TLS) {
        stages.add(stage);
        last = stage;
      }
    }
    throw new IllegalStateException("the plan does not end; it is at " + last);
  }
}
