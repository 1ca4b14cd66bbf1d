package dev.elected.agent.command;

import dev.elected.support.Repeating;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Every process below this one. Orphans pass to a container's first process, so as that process the
 * agent finds a command's whole tree here, daemons included.
 */
public final class ProcessTree {
  private ProcessTree() {}

  static void terminate() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
  }

  static boolean running() {
    return ProcessHandle.current().descendants().anyMatch(process -> !ended(process));
  }

  /** Returns whether any was still running, in which case it may have forked. */
  static boolean kill() {
    List<ProcessHandle> all = ProcessHandle.current().descendants().toList();
    boolean running = all.stream().anyMatch(process -> !ended(process));
    all.forEach(ProcessHandle::destroyForcibly);
    return running;
  }

  /**
   * A first process must collect the orphans that end, and Java has no public call for that. Each
   * is left for one round, so that Java collects a command of its own first, with the exit status.
   */
  public static Repeating reapOrphans() throws ReflectiveOperationException {
    Method reap =
        Class.forName("java.lang.ProcessHandleImpl")
            .getDeclaredMethod("completion", long.class, boolean.class);
    reap.setAccessible(true);
    Set<ProcessHandle> seen = new HashSet<>();
    return Repeating.start(
        "orphans",
        Duration.ofSeconds(2),
        () -> {
          List<ProcessHandle> zombies =
              ProcessHandle.current().children().filter(ProcessTree::ended).toList();
          seen.retainAll(zombies);
          for (ProcessHandle child : seen) {
            try {
              reap.invoke(null, child.pid(), true);
            } catch (ReflectiveOperationException e) {
              throw new IOException(e);
            }
          }
          seen.addAll(zombies);
        });
  }

  /** Java counts a process that has ended as alive until it is collected. */
  private static boolean ended(ProcessHandle process) {
    try {
      String stat =
          Files.readString(
              Path.of("/proc/" + process.pid() + "/stat"), StandardCharsets.ISO_8859_1);
      return stat.startsWith(" Z", stat.lastIndexOf(')') + 1);
    } catch (IOException gone) {
      return !process.isAlive();
    }
  }
}
