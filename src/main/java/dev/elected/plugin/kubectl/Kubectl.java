package dev.elected.plugin.kubectl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.output.CommandFailure;
import dev.elected.support.Json;
import dev.elected.support.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The user's own kubectl, which is the plugin's only way to a cluster. So contexts, credential
 * helpers, proxies and rights are just what they are for any other command. No shell is involved.
 */
public record Kubectl(List<String> flags) {

  /** The last such flag counts. */
  public Kubectl in(String namespace) {
    return new Kubectl(
        Stream.concat(flags.stream(), Stream.of("--namespace=" + namespace)).toList());
  }

  public JsonNode json(String... words) {
    return parse(run("", words));
  }

  public JsonNode raw(String path) {
    return json("get", "--raw", path);
  }

  /** What it printed. If it fails, its own words are the failure. */
  public String run(String input, String... words) {
    return finish(start(command(List.of(words))), input);
  }

  /** The same, with the plugin's own standard input. */
  public String runOnOwnInput(String... words) {
    return finish(
        start(command(List.of(words)).redirectInput(ProcessBuilder.Redirect.INHERIT)), "");
  }

  private static String finish(Process process, String input) {
    CompletableFuture<String> errors = inBackground(() -> read(process.getErrorStream()));
    CompletableFuture<String> printed = inBackground(() -> read(process.getInputStream()));
    try (var stdin = process.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    } catch (IOException endedEarly) {
      // Its exit code and its words say why.
    }
    String output = resultOf(printed);
    if (process.onExit().join().exitValue() != 0) {
      throw new CommandFailure(errors.join().strip().replaceFirst("^[Ee]rror: ", ""));
    }
    return output;
  }

  public ProcessBuilder command(List<String> words) {
    List<String> all = new ArrayList<>(List.of("kubectl"));
    all.addAll(flags);
    all.addAll(words);
    return new ProcessBuilder(all);
  }

  public static Process start(ProcessBuilder command) {
    try {
      return command.start();
    } catch (IOException e) {
      throw new CommandFailure("kubectl must be on PATH: " + e.getMessage());
    }
  }

  public static JsonNode parse(String output) {
    try {
      return Json.parse(output);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure("the answer is " + e.getMessage());
    }
  }

  /** Each call costs a process, so those that can run side by side do. */
  public static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Threads.dedicated("kubectl"));
  }

  public static <T> T resultOf(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private static String read(InputStream stream) {
    try (stream) {
      return new String(stream.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
