package dev.elected.cluster.preview;

import static java.util.Objects.requireNonNull;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.observe.RetainedClaims;
import dev.elected.cluster.resources.ClaimSizes;
import dev.elected.cluster.validate.ActionAnswers;
import dev.elected.cluster.validate.SpecValidator;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.NotYet;
import dev.elected.quorum.Action;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.Placement;
import dev.elected.quorum.plan.Planner;
import java.time.Instant;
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
public record PlanPreview(
    List<PreviewStep> steps,
    List<String> restarts,
    List<String> notes,
    boolean refused,
    Reason reason,
    String message) {
  private static final int MOST_STEPS = 20_000;

  /**
   * One step that a user would notice, and the cluster just after it.
   *
   * @param tolerates further failures; negative while there is no quorum
   */
  public record PreviewStep(Reason reason, String message, int voters, int tolerates) {}

  /** For a resource with the new spec and the present status. */
  public static PlanPreview of(ElectedCluster resource, PreviewReader kube) {
    try {
      PlanPreview preview =
          run(ClusterSnapshot.read(resource, kube, List.of(), Instant.now()), kube);
      if (!kube.forbiddenKinds().isEmpty()) {
        preview
            .notes()
            .add(
                "You lack the rights to check "
                    + kube.forbiddenKinds()
                    + ", so the operator may yet refuse the spec.");
      }
      return preview;
    } catch (Refusal refusal) {
      return withoutSteps(List.of(), true, refusal.reason(), refusal.message());
    } catch (NotYet wait) {
      return withoutSteps(
          List.of(), false, Reason.WAITING_FOR_KUBERNETES, KubeErrors.causeOf(wait));
    }
  }

  private static PlanPreview withoutSteps(
      List<String> notes, boolean refused, Reason reason, String message) {
    return new PlanPreview(List.of(), List.of(), notes, refused, reason, message);
  }

  private static PlanPreview run(ClusterSnapshot snapshot, PreviewReader kube) {
    ClusterRecord record = RetainedClaims.recordFor(snapshot, kube);
    if (record.migrateFrom(snapshot.spec()).isPresent()
        && (record.ledger().founders() == 0 || record.ledger().isMigrating())) {
      return withoutSteps(
          List.of(),
          false,
          Reason.CHECKING_SOURCE,
          "A migration has no preview, since only the operator can ask the old members. Until spec.migrateFrom.cutOver is true, applying it changes no vote.");
    }
    var world = new IdealCluster(snapshot, record.ledger());
    var assumptions = new PreviewAssumptions(snapshot, record, kube);
    SpecValidator validator = assumptions.validator();
    Observation seen = world.observe(record.ledger());
    var asked = new ActionAnswers(record, snapshot.status().actions());
    ActionAnswers answered = asked.answer(snapshot, seen);
    EffectiveSpec effective = validator.validate(answered.record(), seen);
    if (effective.refusal().isPresent()) {
      throw effective.refusal().get();
    }
    List<String> notes = notes(snapshot, assumptions, effective);
    if (snapshot.spec().paused()) {
      return withoutSteps(
          notes, false, Reason.PAUSED, "spec.paused is set, so nothing is changed.");
    }
    answered.answers().stream()
        .filter(answer -> !asked.answers().contains(answer))
        .forEach(answer -> notes.add("elected.dev/" + answer.name() + ": " + answer.message()));
    return follow(snapshot, kube, validator, effective.record(), world, notes);
  }

  private static List<String> notes(
      ClusterSnapshot snapshot, PreviewAssumptions assumptions, EffectiveSpec effective) {
    List<String> notes = new ArrayList<>();
    if (assumptions.record().accepted().isEmpty() && assumptions.record().ledger().founders() > 0) {
      notes.add("The claims of an earlier cluster are kept, so it starts with their data.");
    }
    List<String> growing =
        new ArrayList<>(new ClaimSizes(snapshot, snapshot.spec().storage()).growing());
    effective
        .misfits()
        .keySet()
        .forEach(
            id ->
                snapshot
                    .inventory()
                    .claimsOf(id)
                    .forEach(claim -> growing.remove(Inventory.nameOf(claim))));
    effective.misfits().values().stream()
        .distinct()
        .forEach(
            cause ->
                notes.add(
                    "Members get new claims, and their old ones are deleted: " + cause + "."));
    if (!growing.isEmpty()) {
      notes.add("The claims " + growing + " grow in place.");
    }
    int size = snapshot.spec().replicas();
    if (size % 2 == 0) {
      notes.add("%d members tolerate no more failures than %d.".formatted(size, size - 1));
    }
    if (assumptions.needsNewCertificates()) {
      notes.add("The certificates change. A new CA takes more rounds of restarts than are shown.");
    }
    return notes;
  }

  private static PlanPreview follow(
      ClusterSnapshot snapshot,
      PreviewReader kube,
      SpecValidator validator,
      ClusterRecord first,
      IdealCluster world,
      List<String> notes) {
    var planner = new Planner(snapshot.engine().capabilities());
    List<PreviewStep> stages = new ArrayList<>();
    List<String> restarts = new ArrayList<>();
    ClusterRecord record = first;
    PreviewStep last = new PreviewStep(Reason.SETTLED, "", world.voters(), world.tolerates());
    for (int count = 0; count < MOST_STEPS; count++) {
      EffectiveSpec effective = validator.validate(record, world.observe(record.ledger()));
      Ledger before = effective.record().ledger();
      Step step = planner.next(effective.desired(), world.observe(effective));
      Ledger after = step.ledger().orElse(before);
      Optional<Placement> placement =
          planner.placement(effective.desired(), world.observe(effective).with(after));
      if (after.spare().filter(MemberState::joins).isPresent()) {

        Optional<Step> stall =
            new SpareRoom(snapshot, effective, kube).obstacle(placement.flatMap(Placement::node));
        if (stall.isPresent()) {
          return new PlanPreview(
              stages, restarts, notes, false, stall.get().reason(), stall.get().message());
        }
      }
      if (after.rebootstrap().isPresent()) {
        String unknown = "A restore or recovery comes first, and its steps depend on the data.";
        return new PlanPreview(stages, restarts, notes, false, Reason.REFOUNDING, unknown);
      } else if (step.reason() == Reason.ENABLING_AUTHENTICATION) {
        stages.add(loginsTakeEffect(effective, world));
        record = effective.record().withLoginsInForce(true);
        continue;
      } else if (step.waits() && !world.catchUp(after, placement)) {
        return new PlanPreview(stages, restarts, notes, false, step.reason(), step.message());
      }
      record = effective.record().with(after);
      step.action().ifPresent(action -> world.perform(action, after));
      Optional<Action.DeletePod> stop =
          step.action()
              .filter(Action.DeletePod.class::isInstance)
              .map(Action.DeletePod.class::cast);
      // A restart is shown at its worst, with the pod gone.
      boolean moved = stop.isEmpty() && world.catchUp(after, placement);
      var stage = new PreviewStep(step.reason(), step.message(), world.voters(), world.tolerates());
      if (stop.isPresent()) {
        world.catchUp(after, placement);
        after
            .stateOf(stop.get().member())
            .filter(MemberState::votes)
            .ifPresent(state -> restarts.add(snapshot.names().member(state.id())));
      }
      boolean shifts = stage.voters() != last.voters() || stage.tolerates() != last.tolerates();
      boolean shows =
          moved || shifts || step.action().isPresent() || step.reason() == Reason.SWITCHING_TLS;
      if (shows && !stage.equals(last)) {
        stages.add(stage);
        last = stage;
      }
    }
    throw new IllegalStateException("the plan does not end; it is at " + last);
  }

  private static PreviewStep loginsTakeEffect(EffectiveSpec effective, IdealCluster world) {
    String message =
        requireNonNull(effective.spec().auth()).allowsAnonymous()
            ? "Logins work, and a client without one is still served."
            : "From here on, a client without a login is refused.";
    return new PreviewStep(
        Reason.ENABLING_AUTHENTICATION, message, world.voters(), world.tolerates());
  }
}
