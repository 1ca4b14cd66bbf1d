package dev.elected.group.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.ConditionType;
import dev.elected.api.Conditions;
import dev.elected.api.Reason;
import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.api.group.ElectedGroupStatusBuilder;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GroupStatusBuilderTest {
  @Test
  void aLeaderlessGroupBecomesDegradedWithTime() {
    assertThat(GroupStatusBuilder.changesWithTime(ElectedGroupStatus.NONE)).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"STALLED", "DEGRADED"})
  void oneThatReportsAProblemAlreadyDoesNot(ConditionType type) {
    var conditions =
        new Conditions(List.of(), 1, Instant.EPOCH).set(type, true, Reason.SECRET_REFUSED, "");
    ElectedGroupStatus status =
        ElectedGroupStatusBuilder.from(ElectedGroupStatus.NONE).withConditions(conditions.list());

    assertThat(GroupStatusBuilder.changesWithTime(status)).isFalse();
  }
}
