package dev.elected.e2e.ops;

import static dev.elected.e2e.support.Kube.API;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Wait;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code kubectl elected} as it is packaged, found by kubectl on PATH. */
public record Plugin(String namespace) {
  private static final String KUBECONFIG = API.getConfiguration().getFile().getPath();

  /** A run, which may still be going on. */
  public record Run(Process process, Path stdout, Path stderr) implements AutoCloseable {
    public String out() {
      return read(stdout);
    }

    public String err() {
      return read(stderr);
    }

    int exitCode() {
      Wait.until("the plugin to end", () -> !process.isAlive());
      return process.exitValue();
    }

    public String succeeded() {
      assertThat(exitCode()).as("exit code, after:%n%s%s", out(), err()).isZero();
      return out();
    }

    public String failed() {
      assertThat(exitCode()).as("exit code, after:%n%s%s", out(), err()).isOne();
      return err();
    }

    public JsonNode json() {
      return Kube.yaml(succeeded());
    }

    /** The whole JSON lines so far. */
    List<JsonNode> lines() {
      String text = out();
      return text.substring(0, text.lastIndexOf('\n') + 1).lines().map(Kube::yaml).toList();
    }

    void awaitOutput(String text) {
      Wait.untilAsserted(
          "the plugin to print " + text, () -> assertThat(out() + err()).contains(text));
    }

    @Override
    public void close() {
      process.destroy();
    }
  }

  public Run run(String... words) {
    return feed("", words);
  }

  Run feed(String input, String... words) {
    List<String> all = new ArrayList<>(List.of("kubectl", "elected", "--namespace", namespace));
    all.addAll(List.of(words));
    return start(input, all);
  }

  /** Any program, with the plugin on its PATH and no locale. */
  static Run start(String input, List<String> words) {
    try {
      File stdin = Files.writeString(scratch(), input).toFile();
      Path stdout = scratch();
      Path stderr = scratch();
      var builder =
          new ProcessBuilder(words)
              .redirectInput(stdin)
              .redirectOutput(stdout.toFile())
              .redirectError(stderr.toFile());
      builder
          .environment()
          .keySet()
          .removeIf(name -> name.matches("LANG|LC_.*|NO_COLOR|ELECTED_NAMESPACE"));
      builder.environment().putAll(Map.of("KUBECONFIG", KUBECONFIG, "TERM", "xterm"));
      builder
          .environment()
          .merge(
              "PATH",
              Path.of("target/plugin/bin").toAbsolutePath() + ":",
              (old, ours) -> ours + old);
      return new Run(builder.start(), stdout, stderr);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path scratch() throws IOException {
    Path file = Files.createTempFile("plugin", "");
    file.toFile().deleteOnExit();
    return file;
  }
}
