package dev.elected.e2e.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** The real servers and tools that the sandbox has installed, as processes of the test. */
final class Programs {
  static final Path HOME = Path.of(Settings.get("SANDBOX_HOME").orElse("/var/tmp/sandbox"));

  private Programs() {}

  static String etcd(String tool) {
    return HOME.resolve("tools/bin").resolve(tool).toString();
  }

  static Process start(List<String> command, Path directory) throws IOException {
    return new ProcessBuilder(command)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("output").toFile())
        .start();
  }

  static String output(Path directory) throws IOException {
    String all = Files.readString(directory.resolve("output"));
    return all.substring(Math.max(0, all.length() - 3000));
  }

  /** Waits for a process to be of use, and shows its last words if it ends first. */
  static void await(Process process, Path directory, Callable<Boolean> serves) {
    Wait.until(
        "the server in " + directory + " to serve",
        () -> {
          assertThat(process.isAlive()).as(output(directory)).isTrue();
          try {
            return serves.call();
          } catch (IOException notYet) {
            return false;
          }
        });
  }
}
