package dev.elected.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.elected.quorum.Layout;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What engines that start from a shell script share. */
public final class StartScripts {
  private static final String BLANK_DISK = "elected: this member's disk is blank";

  private StartScripts() {}

  /** A file that lies beside the class. */
  public static String resource(Class<?> owner, String name) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * {@code admit.sh}, which a start script sources first, and the files that it reads. It ends the
   * script unless this member may start on these disks, and sets {@code id} and {@code boot}.
   */
  public static Map<String, String> admission(ServerConfig serverConfig, Layout layout) {
    StringBuilder boots = new StringBuilder();
    layout.boots().forEach((id, boot) -> boots.append(id).append(' ').append(boot).append('\n'));
    return Map.of(
        "admit.sh", resource(StartScripts.class, "admit.sh"),
        "boots", boots.toString(),
        "cluster-id", serverConfig.addresses().clusterId(),
        "log-root", serverConfig.logRoot());
  }

  /** Whether {@code admit.sh} ended a script for a blank disk. */
  public static boolean refusedBlankDisk(String lastWords) {
    return lastWords.contains(BLANK_DISK);
  }

  /** Runs the engine's {@code ready.sh}. */
  public static Probe readinessProbe() {
    return new ProbeBuilder()
        .withNewExec()
        .withCommand("bash", ServerConfig.FILES + "/ready.sh")
        .endExec()
        .withPeriodSeconds(2)
        .withTimeoutSeconds(3)
        .withFailureThreshold(2)
        .build();
  }

  public static String lines(Stream<String> lines) {
    return lines.map(line -> line + "\n").collect(Collectors.joining());
  }
}
