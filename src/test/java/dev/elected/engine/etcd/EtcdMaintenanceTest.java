package dev.elected.engine.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.quorum.member.MaintenanceNeed;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EtcdMaintenanceTest {
  private static final long MIB = 1 << 20;

  @ParameterizedTest
  @CsvSource({
    "150, 60, false, ''",
    "1000, 501, false, ''",
    "1000, 500, false, DEFRAGMENTING",
    "1000, 0, false, ''",
    "2048, 2000, true, SPACE_ALARM MORE_SPACE",
    "2048, 1800, true, DEFRAGMENTING SPACE_ALARM MORE_SPACE",
    "1800, 1800, true, SPACE_ALARM"
  })
  void pausesAMemberOnlyWhereThatWinsEnough(long size, long inUse, boolean alarm, String needs) {
    assertThat(
            EtcdMaintenance.needs(size * MIB, inUse * MIB, 2048 * MIB, alarm).stream()
                .map(MaintenanceNeed::name)
                .collect(Collectors.joining(" ")))
        .isEqualTo(needs);
  }
}
