package dev.elected.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What engines that start from a shell script share. */
public final class StartScripts {
  /** What {@code admit.sh} says when it ends a script for a blank disk. */
  static final String BLANK_DISK = "elected: this member's disk is blank";

  private StartScripts() {}

  /** A file that lies beside the class. */
  private static String resource(Class<?> owner, String name) {
    return new String(bytes(owner, name), UTF_8);
  }

  /** Such a file, for {@code base64 -d}. */
  public static String encoded(Class<?> owner, String name) {
    return Base64.getEncoder().encodeToString(bytes(owner, name));
  }

  private static byte[] bytes(Class<?> owner, String name) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The engine's scripts and its other files, with {@code admit.sh} and what that reads. A start
   * script sources it first. It ends the script unless this member may start on these disks, and
   * sets {@code id} and {@code boot}.
   */
  public static Map<String, String> files(
      Class<? extends Engine> engine,
      List<String> others,
      ServerConfig serverConfig,
      Layout layout) {
    Map<String, String> files = new TreeMap<>();
    Stream.concat(Stream.of("start.sh", "ready.sh"), others.stream())
        .forEach(name -> files.put(name, resource(engine, name)));
    files.put("admit.sh", resource(StartScripts.class, "admit.sh"));
    files.put(
        "boots",
        lines(layout.boots().keySet().stream().map(id -> id + " " + layout.boots().get(id))));
    files.put("cluster-id", serverConfig.addresses().clusterId());
    files.put("namespace", serverConfig.addresses().namespace());
    files.put("log-disks", lines(layout.logDisks().members().stream().map(MemberId::toString)));
    return files;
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
