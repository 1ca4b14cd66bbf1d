package dev.elected.cluster.model;

import static dev.elected.cluster.model.Specs.revision;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.engine.Engine;
import dev.elected.engine.all.Engines;
import dev.elected.support.CanonicalJson;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RevisionTest {
  /** If this fails, upgrading the operator would restart every member. */
  @Test
  void keepsItsNameFromReleaseToRelease() {
    assertThat(revision("").name()).isEqualTo("59c43f8577");
    assertThat(
            revision(
                    "config: {max-txn-ops: 256}, podTemplate: {spec: {priorityClassName: high}}, resources: {limits: {memory: 1Gi}}")
                .name())
        .isEqualTo("cf93881c6d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "replicas: 5",
        "version: v3.5.16",
        "engine: ETCD",
        "paused: true",
        "minReadySeconds: 9",
        "config: {}",
        "podTemplate: {}",
        "resources: {}",
        "jvmOptions: []",
        "image: ''",
        "service: {type: NodePort}"
      })
  void restartsNobodyFor(String edit) {
    assertThat(revision(edit).name()).isEqualTo(revision("").name());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "version: 3.5.17",
        "image: mine",
        "config: {a: 1}",
        "resources: {limits: {memory: 1Gi}}",
        "podTemplate: {spec: {priorityClassName: high}}"
      })
  void restartsMembersFor(String edit) {
    assertThat(revision(edit).name()).isNotEqualTo(revision("").name());
  }

  @Test
  void hasTheSameNameOnceStored() throws IOException {
    Revision revision =
        revision(
            "config: {b: 4.294967296e+09, a: [x, 0.5]}, resources: {limits: {memory: 1Gi, cpu: 2}}");

    assertThat(CanonicalJson.MAPPER.readValue(CanonicalJson.write(revision), Revision.class).name())
        .isEqualTo(revision.name());
  }

  @Test
  void takesTheUpstreamImageFromTheMirrorAndAUsersOwnAsItIs() {
    Engine etcd = Engines.named("etcd");

    assertThat(Revision.of(Specs.spec(""), etcd, "mirror.example/all/", "", "").image())
        .isEqualTo("mirror.example/all/etcd-development/etcd:v3.5.16");
    assertThat(
            Revision.of(Specs.spec("image: a.example/b:1"), etcd, "mirror.example", "", "").image())
        .isEqualTo("a.example/b:1");
  }
}
