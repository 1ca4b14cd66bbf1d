package dev.elected.e2e.group;

import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The pods that groups elect among. */
public final class Workloads {
  public static final String PROBED =
      "ports: [{port: 80, targetPort: http}], probe: {httpGet: {path: /health, port: http}}";
  public static final String HOOKED =
      "promote: {httpPost: {path: '/cgi-bin/hook?promote', port: 8080}},"
          + " demote: {httpPost: {path: '/cgi-bin/hook?demote', port: 8080}}";
  public static final String IMAGE = Settings.get("ELECTED_IMAGE").orElse("localhost/elected:dev");

  /** A daemon that ignores SIGTERM, and prints its term and the time ten times a second. */
  public static final String STUBBORN =
      "(setsid bash -c 'trap \"\" TERM; while :; do echo \"beat $ELECTED_TERM $EPOCHREALTIME\";"
          + " read -rt 0.1 <> <(:); done' &); exec sleep infinity";

  private Workloads() {}

  public static void web(Scene scene, String kind, String app, int replicas) {
    scene.apply(template("web", app, replicas).replace("KIND", kind));
  }

  /** Two pods that request next to no CPU, so that the nodes can take dozens. */
  public static void smallWeb(Scene scene, String app) {
    scene.apply(template("web", app, 2).replace("KIND", "Deployment").replace("100m", "1m"));
  }

  /** Pods on those nodes, whose command is {@code elected} with those arguments. */
  public static void agents(
      Scene scene, String app, int replicas, List<String> nodes, String... arguments) {
    agents(IMAGE, scene, app, replicas, nodes, arguments);
  }

  /** With the agent of that image. */
  public static void agents(
      String image,
      Scene scene,
      String app,
      int replicas,
      List<String> nodes,
      String... arguments) {
    List<String> command =
        Stream.concat(Stream.of("/elected/elected"), Stream.of(arguments)).toList();
    scene.apply(
        template("agent", app, replicas)
            .replace("IMAGE", image)
            .replace("NODES", Kube.json(nodes).toString())
            .replace("COMMAND", Kube.json(command).toString()));
  }

  public static String read(String path) {
    try {
      return Files.readString(Path.of(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String template(String name, String app, int replicas) {
    return read("e2e/resources/group/" + name + ".yaml")
        .replace("APP", app)
        .replace("REPLICAS", Integer.toString(replicas));
  }
}
