package dev.elected.cluster.observe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.engine.MemberClient;
import dev.elected.engine.Release;
import dev.elected.quorum.member.MemberId;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunningReleaseTest {
  @ParameterizedTest
  @CsvSource({
    "3.6.5 3.6.5 3.6.5,  3.6.0, 3.6.5",
    "3.6.5 3.6.5 3.5.33, 3.5.0, 3.5.33",
    "3.6.5 3.6.5,        3.5.0, 3.5.33",
    "3.6.5 3.6.5,        3.6.0, 3.6.5"
  })
  void aSilentVoterHoldsTheOldReleaseOnlyUntilTheDataHasMovedOn(
      String serving, String data, String running) {
    Map<MemberId, Release> answers = new TreeMap<>();
    for (String release : serving.split(" ", -1)) {
      answers.put(new MemberId(answers.size() + 1), Release.parse(release).orElseThrow());
    }
    var client =
        (MemberClient)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {MemberClient.class},
                (proxy, method, arguments) -> Release.parse(data));

    assertThat(new RunningRelease(3, answers, id -> client).after("3.5.33")).isEqualTo(running);
  }
}
