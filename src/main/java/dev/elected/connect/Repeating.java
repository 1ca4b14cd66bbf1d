package dev.elected.connect;

import static java.lang.System.Logger.Level.DEBUG;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;

/** Runs a task on a thread of its own, again and again whether it ends or fails, until closed. */
public final class Repeating implements AutoCloseable {
  /** One round, such as following a stream until it breaks. */
  public interface Task {
    void run() throws IOException, InterruptedException;
  }

  private final Thread thread;
  private volatile boolean closed;

  private Repeating(ThreadFactory threads, String name, Duration pause, Task task) {
    thread = threads.newThread(() -> repeat(name, pause, task));
    thread.setName(name);
    thread.setDaemon(true);
  }

  public static Repeating start(String name, Duration pause, Task task) {
    return start(Thread::new, name, pause, task);
  }

  static Repeating start(ThreadFactory threads, String name, Duration pause, Task task) {
    var repeating = new Repeating(threads, name, pause, task);
    repeating.thread.start();
    return repeating;
  }

  private void repeat(String name, Duration pause, Task task) {
    try {
      while (!closed) {
        try {
          task.run();
        } catch (IOException | RuntimeException e) {
          System.getLogger(Repeating.class.getName()).log(DEBUG, name + " failed", e);
        }
        Thread.sleep(pause.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }
}
