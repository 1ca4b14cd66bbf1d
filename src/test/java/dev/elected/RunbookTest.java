package dev.elected;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunbookTest {
  @Test
  void explainsEveryReasonAndNoOther() throws IOException {
    List<String> explained =
        Files.readAllLines(Path.of("docs/runbook.md")).stream()
            .filter(line -> line.matches("\\| `\\w+`.*\\| \\S.*\\|"))
            .flatMap(row -> Pattern.compile("`(\\w+)`").matcher(row.split("\\|", -1)[1]).results())
            .map(match -> match.group(1))
            .toList();

    assertThat(explained).hasSameElementsAs(Stream.of(Reason.values()).map(Reason::title).toList());
  }
}
