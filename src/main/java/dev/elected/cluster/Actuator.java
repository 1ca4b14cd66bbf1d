package dev.elected.cluster;

import dev.elected.kube.OperatorConfig;
import dev.elected.api.Reason;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import dev.elected.quorum.Step;
import dev.elected.cluster.Failures.Part;

/** The act stage of a pass. Each part fails on its own and ends in status, so none holds up another. */
record Actuator(Custody custody, OperatorConfig config, Look look, Intent intent, Keys keys) {
  Workload workload() {
    return new Workload(look.subject(), custody.objects(), intent.spec());
  }

  private Frontage frontage() {
    return new Frontage(look.subject(), custody.objects(), intent.spec(), config.namespace());
  }

  /** Takes the step, whose ledger is stored already. Returns the record without what was pruned. */
  ClusterRecord act(Step step, ClusterRecord record) {
    Failures failures = custody.failures();
    failures.attempt(Part.STEP, () -> take(step, record));
    frontage().arrange(record, keys, failures);
    failures.attempt(Part.STORAGE, () -> new ClaimSizes(look.subject(), intent.spec().storage()).grow(custody.kube()));
    custody.journal().step(step);
    int size = intent.spec().replicas();
    if (look.record().accepted().filter(last -> last.spec().replicas() == size).isEmpty()) {
      custody.journal().size(size);
    }
    return cleanUp(record, step.reason() == Reason.SETTLED && !failures.has(Part.STEP) && !failures.raced());
  }

  /** The objects come before the action, so that members start safely wherever this breaks off. */
  private void take(Step step, ClusterRecord record) {
    var errands = new Errands(look.subject(), custody.kube());
    if (record.ledger().refounding().isPresent() || (step.reason() != Reason.SETTLED && record.incarnation() > 1)) {
      errands.tidy(record.ledger());
    }
    StatefulSet applied = workload().arrange(record, keys.password(), look.podOverdue(), custody.failures());
    var executor = new ClusterEffects(custody, look, applied, id -> errands.start(id, record, intent, config.image()));
    step.action().ifPresent(executor::perform);
  }

  private ClusterRecord cleanUp(ClusterRecord record, boolean applied) {
    try {
      if (applied) {
        workload().tidy(record);
      }
      ClusterRecord pruned = workload().prune(record, intent.revision(), applied, custody.unusedRevisions());
      custody.failures().clear(Part.CLEAN_UP);
      return pruned;
    } catch (RuntimeException failure) {
      custody.failures().note(Part.CLEAN_UP, failure);
      return record;
    }
  }

  /** A pause still keeps the claims if the spec says so, and gives clients renewed certificates. */
  void actWhilePaused() {
    Failures failures = custody.failures();
    failures.keepOnly(Part.LABELS);
    failures.attempt(Part.STORAGE, workload()::whilePaused);
    if (look.record().ledger().wiring().offersTls()) {
      failures.attempt(Part.CONNECTION, () -> frontage().connectionSecret(look.record(), keys));
    }
  }
}
