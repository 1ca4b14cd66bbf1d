package dev.elected.e2e.user;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import com.google.common.io.MoreFiles;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Runs the snippets of the manual as they stand there, in a pod that mounts a user's Secret. No
 * image has all of the clients, so the pod borrows the sandbox's programs and jars.
 */
final class Snippets {
  private static final Path MANUAL = Path.of("docs/connect.md");

  private final Scene scene;
  private final Path directory =
      Path.of("target", "snippets-" + UUID.randomUUID()).toAbsolutePath();
  private final List<String> jars =
      Stream.of(System.getProperty("java.class.path").split(":", -1))
          .filter(entry -> entry.endsWith(".jar"))
          .filter(jar -> !jar.matches(".*(jboss|quarkus|kudu).*"))
          .toList();

  Snippets(Scene scene, User user) throws IOException {
    this.scene = scene;
    Files.createDirectories(directory);
    scene.own(() -> MoreFiles.deleteRecursively(directory));
    Kube.kubectl(
            "label",
            "namespace",
            scene.namespace(),
            "--overwrite",
            "pod-security.kubernetes.io/enforce=privileged")
        .succeeded();
    String repository = jars.stream().reduce(Strings::commonPrefix).orElseThrow();
    List<String> shared =
        List.of("/usr", repository, directory.toString(), Settings.TOOLS.getParent().toString());
    String mounts =
        IntStream.range(0, shared.size())
            .mapToObj(
                i -> "{name: host%d, mountPath: '%s', readOnly: true}".formatted(i, shared.get(i)))
            .collect(Collectors.joining(","));
    String volumes =
        IntStream.range(0, shared.size())
            .mapToObj(i -> "{name: host%d, hostPath: {path: '%s'}}".formatted(i, shared.get(i)))
            .collect(Collectors.joining(","));
    scene.applyYaml(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {terminationGracePeriodSeconds: 0, nodeName: %s,
         containers: [{name: app, image: 'zookeeper:3.9.4', command: [sleep, '3600'], resources: {requests: {cpu: 100m}},
           volumeMounts: [{name: binding, mountPath: /binding}, %s]}],
         volumes: [{name: binding, secret: {secretName: %s-user}}, %s]}}"""
            .formatted(Sandbox.nodes().get(0), mounts, user.name(), volumes));
  }

  /** What the snippet under that heading prints. */
  String run(String heading) throws IOException {
    Matcher block =
        Pattern.compile("(?s)### " + Pattern.quote(heading) + "\n.*?```(\\w+)\n(.*?)```")
            .matcher(Files.readString(MANUAL));
    assertThat(block.find()).as("%s has a snippet for %s", MANUAL, heading).isTrue();
    String code = block.group(2);
    List<String> command =
        switch (block.group(1)) {
          case "java" -> compile(code);
          case "python" -> List.of("/usr/bin/python3", "-c", code);
          default -> List.of("bash", "-ec", "PATH=$PATH:" + Settings.TOOLS + "\n" + code);
        };
    Wait.until(
        "the application's pod",
        () -> Pods.isReady(API.pods().inNamespace(scene.namespace()).withName("app").require()));
    return Kube.kubectl(
            Stream.concat(
                    Stream.of("exec", "-n", scene.namespace(), "app", "--", "timeout", "120"),
                    command.stream())
                .toArray(String[]::new))
        .succeeded();
  }

  private List<String> compile(String code) throws IOException {
    String name = code.replaceFirst("(?s).*public class (\\w+).*", "$1");
    Path source = Files.writeString(directory.resolve(name + ".java"), code);
    String classPath = directory + ":" + String.join(":", jars);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "--release",
                    "17",
                    "-cp",
                    classPath,
                    source.toString()))
        .isZero();
    return List.of("java", "-cp", classPath, name);
  }
}
