package dev.elected.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ServerLogTest {
  @Test
  void takesTheWordsOfAJsonLineWithoutItsTrace() {
    assertThat(
            ServerLog.lastError(
                """
                main.go:12\\n\\tgo.etcd.io/etcd/server/v3/etcdmain.Main\\n\\t/src/main.go:40"}
                {"level":"warn","ts":"12:00","msg":"failed to reach a peer"}
                {"level":"fatal","ts":"12:01","caller":"etcd.go:204","msg":"discovery failed","error":"no \\"peer\\"","stacktrace":"go.etcd.io/a.B\\n\\t/src/a.go:1"}
                """))
        .isEqualTo("discovery failed: no \\\"peer\\\"");
  }

  @Test
  void dropsTheFramesOfAGoPanic() {
    assertThat(
            ServerLog.lastError(
                """
                panic: freepages: failed to get all reachable pages

                goroutine 1 [running]:
                go.etcd.io/bbolt.(*DB).failfreepages(0xc0001, {0x1, 0x2})
                \t/go/bbolt/db.go:1202 +0x8d
                created by go.etcd.io/bbolt.(*DB).freepages in goroutine 1
                """))
        .isEqualTo("panic: freepages: failed to get all reachable pages");
  }

  @Test
  void saysNothingRatherThanQuoteFramesWhoseCauseWasCutOff() {
    assertThat(
            ServerLog.lastError(
                """
                per.server.Errors.fail(Errors.java:12)
                \tat org.apache.zookeeper.Main.run(Main.java:1)
                    @     0x7f3a kudu::FailOnError()
                runtime.fatalpanic(0x1)
                """))
        .isEmpty();
  }

  @Test
  void keepsAComplaintThatEndsInBrackets() {
    assertThat(ServerLog.lastError("open failed (No space left on device)"))
        .contains("No space left");
  }
}
