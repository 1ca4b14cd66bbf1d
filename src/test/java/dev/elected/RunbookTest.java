package dev.elected;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunbookTest {
  private static final Path SOURCE = Path.of("src/main/java/dev/elected");

  @Test
  void saysWhatToDoForEveryReasonToBeDegraded() throws IOException {
    List<String> ofClusters =
        found("\"((?:[A-Z][a-z]+){2,})\"", SOURCE.resolve("cluster/Health.java"));
    List<String> ofGroups = new ArrayList<>();
    try (var files = Files.list(SOURCE.resolve("group"))) {
      for (Path file : files.toList()) {
        ofGroups.addAll(found("degraded\\(\\s*\"(\\w+)\"", file));
      }
    }

    assertThat(ofClusters).contains("QuorumLost");
    assertThat(ofGroups).contains("LeaderLost");
    assertThat(found("(?m)^\\| `(\\w+)` \\|.+\\|.+\\|$", Path.of("docs/runbook.md")))
        .containsAll(ofClusters)
        .containsAll(ofGroups)
        .contains("NoProgress");
  }

  @Test
  void namesEveryStepAndWait() throws IOException {
    assertThat(found("`(\\w+)`", Path.of("docs/runbook.md")))
        .containsAll(Stream.of(Reason.values()).map(Reason::title).toList());
  }

  private static List<String> found(String pattern, Path file) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(file))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
