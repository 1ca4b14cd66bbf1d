package dev.elected.group.resources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.candidacy.Candidates;
import dev.elected.candidacy.Fixtures;
import dev.elected.candidacy.GroupPod;
import dev.elected.election.Holder;
import dev.elected.election.LeaderRecord;
import dev.elected.group.model.ElectionState;
import dev.elected.kube.MemoryKube;
import dev.elected.kube.PodPatch;
import dev.elected.kube.lite.MemoryList;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodLabelerTest {
  private final GroupPod successor = Fixtures.pod("successor");
  private final List<GroupPod> pods =
      List.of(
          Fixtures.pod("starting", "status: {phase: Pending}"),
          Fixtures.pod("follower"),
          successor,
          Fixtures.pod(
              "deposed",
              "metadata: {deletionTimestamp: '2000-01-01T00:00:00Z', labels: {role.elected.dev/g: leader}}"));

  @ParameterizedTest
  @CsvSource({
    "starting, false, deposed successor follower",
    "follower, true, deposed successor starting",
    "successor, true, deposed follower starting",
    "deposed, true, follower starting"
  })
  void aPodThatChangesMeanwhileHoldsStatusBackOnlyIfItRunsOrLeads(
      String changing, boolean holdsStatus, String labelled) throws IOException {
    List<String> patched = new ArrayList<>();
    var kube =
        new MemoryKube(null) {
          @Override
          public void patch(PodPatch patch) {
            if (patch.name().equals(changing)) {
              throw new KubernetesClientException("changed", 409, null);
            }
            patched.add(patch.name());
          }
        };
    LeaderRecord record =
        LeaderRecord.BLANK
            .withTerm(2)
            .withHolder(new Holder(successor.identity(), "s", 7000, false, true, 1));
    var candidates = new Candidates(Fixtures.group(""), pods, Map.of(), 0);
    var state = new ElectionState(candidates, record, true, List.of(), List.of(), Map.of());

    assertThat(new PodLabeler(kube, new MemoryList()).label(state))
        .isEqualTo(new PodLabeler.Result(true, holdsStatus, ""));
    assertThat(patched).containsExactlyInAnyOrder(labelled.split(" "));
  }
}
