package dev.elected.cluster.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.engine.ServerConfigs;
import dev.elected.engine.all.Engines;
import dev.elected.quorum.member.PodState.Fault;
import dev.elected.quorum.member.PodState.FaultKind;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;

class PodStatesTest {
  private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
  private static final String BLANK =
      "{exitCode: 1, startedAt: '2026-01-01T11:59:50Z', finishedAt: '2026-01-01T11:59:51Z', message: \"starting\\nfatal: cannot fetch cluster info from peer urls\"}";

  private static Optional<Fault> fault(String state, String lastState) {
    String pod =
        "{spec: {}, metadata: {uid: u}, status: {containerStatuses: [{name: etcd, image: 'etcd:9', ready: false, state: {%s}, lastState: {%s}}]}}"
            .formatted(state, lastState);
    return PodStates.read(
            CanonicalJson.MAPPER.convertValue(ServerConfigs.yaml(pod), Pod.class),
            Engines.named("etcd"),
            NOW)
        .fault();
  }

  @Test
  void quotesTheServersComplaint() {
    assertThat(fault("waiting: {reason: CrashLoopBackOff}", "terminated: " + BLANK))
        .contains(
            new Fault(
                FaultKind.BLANK_DISK,
                "container etcd ended with code 1: fatal: cannot fetch cluster info from peer urls."));
  }

  @Test
  void quotesTheRootCauseOfAStackTrace() {
    String log =
        "ERROR Invalid config\\n\\tat a.B\\nCaused by: java.lang.NumberFormatException: soon\\n\\tat a.C\\nERROR Exiting";

    assertThat(
            fault(
                    "terminated: "
                        + BLANK.replaceFirst("starting.*urls", Matcher.quoteReplacement(log)),
                    "")
                .orElseThrow()
                .cause())
        .endsWith("code 1: Caused by: java.lang.NumberFormatException: soon.");
  }

  @Test
  void forgetsAFailedStartOnceALaterOneHasLasted() {
    assertThat(fault("running: {startedAt: '2026-01-01T11:59:58Z'}", "terminated: " + BLANK))
        .isPresent();
    assertThat(fault("running: {startedAt: '2026-01-01T11:59:00Z'}", "terminated: " + BLANK))
        .isEmpty();
  }

  @Test
  void takesNoCrashAfterALongLifeForAFailureToStart() {
    assertThat(fault("terminated: " + BLANK.replace("11:59:50", "10:00:00"), "")).isEmpty();
  }

  @Test
  void namesAMissingImage() {
    assertThat(fault("waiting: {reason: ErrImagePull, message: not found}", ""))
        .contains(new Fault(FaultKind.NOT_RUN, "image etcd:9 cannot be pulled: not found."));
    assertThat(fault("waiting: {reason: ContainerCreating}", "")).isEmpty();
  }

  @Test
  void takesAServerThatNeverGotReadyForOneThatCannotStartHoweverLongItRan() {
    Pod pod =
        pod(
            "conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-01-01T11:00:00Z'}], containerStatuses: [{name: etcd, state: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: '2026-01-01T11:50:00Z', finishedAt: '2026-01-01T11:59:00Z'}}}]");

    assertThat(PodStates.read(pod, Engines.named("etcd"), NOW).fault().orElseThrow().cause())
        .contains("out of memory");
  }

  @Test
  void takesANodeForLostOnlyIfItIsSilentOrNoneIsLeftWithTheVolume() {
    String unscheduled =
        "conditions: [{type: PodScheduled, status: 'False', lastTransitionTime: '2026-01-01T11:00:00Z', message: \"0/3 nodes are available: %s node(s) didn't match PersistentVolume's node affinity.\"}]";

    assertThat(
            PodStates.nodeIsLost(
                pod(
                    "conditions: [{type: Ready, status: 'False'}, {type: ContainersReady, status: 'True'}]"),
                NOW))
        .isTrue();
    assertThat(
            PodStates.nodeIsLost(
                pod(
                    "conditions: [{type: Ready, status: 'False'}, {type: ContainersReady, status: 'False'}]"),
                NOW))
        .isFalse();
    assertThat(PodStates.nodeIsLost(pod(unscheduled.formatted("3")), NOW)).isTrue();
    assertThat(
            PodStates.nodeIsLost(
                pod(unscheduled.formatted("1 node(s) were unschedulable, 2")), NOW))
        .isFalse();
  }

  private static Pod pod(String status) {
    return CanonicalJson.MAPPER.convertValue(
        ServerConfigs.yaml("{metadata: {uid: u}, spec: {}, status: {" + status + "}}"), Pod.class);
  }
}
