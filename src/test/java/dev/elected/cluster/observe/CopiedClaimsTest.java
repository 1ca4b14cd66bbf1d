package dev.elected.cluster.observe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.cluster.model.ClaimIdentity;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.Specs;
import dev.elected.kube.KubeReader;
import dev.elected.quorum.member.MemberId;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopiedClaimsTest {
  @ParameterizedTest
  @CsvSource({
    "shop/db, '', false, ''",
    "prod/db, '', false, prod/db",
    "shop/other, '', false, shop/other",
    "'', '', false, ''",
    "'', db-1.shop.svc, true, ''",
    "'', db-1.prod.svc, false, prod/db",
    "'', '', true, a cluster that they do not name"
  })
  void tellsACopyByItsClaimsOrIfTheyAreOfFormatOneByWhatCameWithThem(
      String home, String inFiles, boolean restored, String origin) throws IOException {
    var identity =
        (ObjectNode)
            Json.parse(
                Files.readString(Path.of("src/test/resources/format-1/claim-identity.json")));
    if (!home.isEmpty()) {
      identity.put("format", 2).put("home", home);
    }
    PersistentVolumeClaim claim =
        new PersistentVolumeClaimBuilder()
            .withNewMetadata()
            .withName("data-db-1")
            .addToLabels(restored ? "velero.io/restore-name" : "other", "r")
            .addToAnnotations(ClaimIdentity.ANNOTATION, identity.toString())
            .endMetadata()
            .withNewSpec()
            .endSpec()
            .build();
    ClusterSnapshot blank = Specs.snapshot("", Map.of());
    var snapshot =
        new ClusterSnapshot(
            blank.resource(),
            blank.names(),
            blank.engine(),
            new Inventory(Map.of(), Map.of(new MemberId(1), List.of(claim))),
            List.of(),
            blank.now());
    var files = List.of(new ConfigMapBuilder().addToData("file", inFiles).build());
    var kube =
        (KubeReader)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {KubeReader.class},
                (proxy, method, arguments) -> files);

    assertThat(CopiedClaims.originOf(snapshot, kube).orElse("")).isEqualTo(origin);
  }
}
