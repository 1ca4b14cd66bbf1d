package dev.elected.kube;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterDomainTest {
  @ParameterizedTest
  @CsvSource({
    "search ns.svc.cluster.local svc.cluster.local cluster.local ec2.internal, cluster.local",
    "search svc.svc.K8s.example. svc.K8s.example. K8s.example., k8s.example",
    "search corp.example, ''",
    "# search svc.commented.out, ''",
  })
  void isThatOfTheServicesInTheSearchPath(String line, String domain) {
    assertThat(ClusterDomain.in("nameserver 10.96.0.10\n" + line + "\noptions ndots:5\n"))
        .isEqualTo(domain);
  }
}
