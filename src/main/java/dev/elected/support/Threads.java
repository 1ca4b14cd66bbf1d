package dev.elected.support;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Background threads, none of which keeps the process alive. */
public final class Threads {
  /** Shared by all groups. Calls block, so a pod that hangs holds only its own thread. */
  public static final ExecutorService CALLS = Executors.newCachedThreadPool(daemons("call"));

  /** For calls that block in native code. */
  public static final ExecutorService PLATFORM =
      Executors.newCachedThreadPool(task -> named("native", new Thread(task)));

  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, task -> named("timer", new Thread(task)));

  private static volatile ThreadFactory factory = Thread::new;

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private Threads() {}

  public static Future<?> after(Duration delay, Runnable task) {
    return TIMER.schedule(() -> CALLS.execute(task), delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  public static void start(String name, Runnable task) {
    daemons(name).newThread(task).start();
  }

  /** Gives each task a thread of its own. */
  public static Executor dedicated(String name) {
    return task -> start(name, task);
  }

  public static ThreadFactory daemons(String name) {
    return task -> named(name, factory.newThread(task));
  }

  private static Thread named(String name, Thread thread) {
    thread.setName(name);
    thread.setDaemon(true);
    return thread;
  }

  /**
   * From now on they are virtual, so that one that waits takes next to no memory. It needs the
   * image's Java, while the source also builds the plugin for Java 17.
   */
  public static void useVirtual() throws ReflectiveOperationException {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    factory =
        (ThreadFactory)
            Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }
}
