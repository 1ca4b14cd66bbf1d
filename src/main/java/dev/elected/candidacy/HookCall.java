package dev.elected.candidacy;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.elected.api.group.GroupEndpoint;
import dev.elected.api.group.GroupHook;
import dev.elected.support.Json;
import dev.elected.support.Threads;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** One run of a promote or demote hook, in the background. */
public final class HookCall {
  private static final Duration ASK_AGAIN = Duration.ofSeconds(1);

  /** Whom a hook is about. */
  public record HookTarget(String group, GroupPod pod, int id, long term) {
    public Map<String, String> environment() {
      return Map.of(
          "ELECTED_GROUP", group,
          "ELECTED_MEMBER_ID", Integer.toString(id),
          "ELECTED_TERM", Long.toString(term));
    }
  }

  private final HookTarget target;
  private final long deadline;
  private final CompletableFuture<CallResult> result = new CompletableFuture<>();
  private final CountDownLatch cancelled = new CountDownLatch(1);
  private volatile Runnable abort = () -> {};

  private HookCall(GroupHook hook, HookTarget target, Duration timeout, Runnable done) {
    this.target = target;
    this.deadline = System.nanoTime() + timeout.toNanos();
    Threads.CALLS.execute(
        () -> {
          result.complete(run(hook));
          done.run();
        });
  }

  /** With {@code spent} of its time used up already, by an operator that has since restarted. */
  public static HookCall promote(GroupHook hook, HookTarget target, Duration spent, Runnable done) {
    Duration timeout = Duration.ofSeconds(requireNonNullElse(hook.timeoutSeconds(), 600));
    return new HookCall(hook, target, timeout.minus(spent), done);
  }

  public static HookCall demote(GroupHook hook, HookTarget target, Runnable done) {
    Duration timeout = Duration.ofSeconds(requireNonNullElse(hook.timeoutSeconds(), 10));
    return new HookCall(hook, target, timeout, done);
  }

  /** Runs a probe's command as a hook's is run, and waits for it. */
  public static CallResult exec(GroupHook.Exec command, HookTarget target, Duration timeout) {
    return new HookCall(new GroupHook(null, command, null), target, timeout, () -> {}).await();
  }

  public long term() {
    return target.term();
  }

  /** Nothing while it runs. It is silent only if the pod was never reached. */
  public Optional<CallResult> result() {
    return Optional.ofNullable(result.getNow(null));
  }

  public CallResult await() {
    return result.join();
  }

  public void cancel() {
    cancelled.countDown();
    Threads.CALLS.execute(() -> abort.run());
  }

  private CallResult run(GroupHook hook) {
    try {
      if (hook.httpPost() != null) {
        return post(hook.httpPost());
      }
      return hook.exec() == null ? CallResult.PASSED : exec(hook.exec().command());
    } catch (IOException | InterruptedException | RuntimeException e) {
      return CallResult.failed(e.getMessage() == null ? e.toString() : e.getMessage());
    }
  }

  private CallResult post(GroupEndpoint endpoint) throws IOException, InterruptedException {
    var headers =
        Map.of(
            "Elected-Group", target.group(),
            "Elected-Member-ID", Integer.toString(target.id()),
            "Elected-Term", Long.toString(target.term()));
    var body = Json.object().put("group", target.group()).put("podName", target.pod().name());
    body.put("memberID", target.id()).put("term", target.term());
    while (left() > 0) {
      var call = new PodHttp(target.pod(), endpoint);
      abort = call::abort;
      if (cancelled.getCount() == 0) {
        break;
      }
      try {
        int status = call.post(headers, body.toString(), 0, Duration.ofNanos(left())).status();
        if (status != 202) {
          return status / 100 == 2 ? CallResult.PASSED : CallResult.failed("HTTP " + status);
        }
      } catch (IOException e) {
        CallResult failure = Probes.failure(e);
        if (call.connected()) {
          return new CallResult(
              CallResult.Outcome.UNFINISHED, String.valueOf(e.getMessage()), null);
        }
        return failure.answered()
            ? new CallResult(CallResult.Outcome.REFUSED, failure.detail(), null)
            : failure;
      }
      var unused = cancelled.await(Math.min(ASK_AGAIN.toNanos(), left()), NANOSECONDS);
    }
    return CallResult.failed("timed out");
  }

  private CallResult exec(List<String> command) throws IOException, InterruptedException {
    var builder = Commands.of(command).redirectInput(new File("/dev/null"));
    builder.environment().putAll(target.environment());
    Process process = builder.start();
    abort =
        () -> {
          List<ProcessHandle> descendants = process.descendants().toList();
          process.toHandle().destroyForcibly();
          descendants.forEach(ProcessHandle::destroyForcibly);
        };
    if (cancelled.getCount() == 0 || !process.waitFor(left(), NANOSECONDS)) {
      abort.run();
      return CallResult.failed("timed out");
    }
    int status = process.exitValue();
    return status == 0 ? CallResult.PASSED : CallResult.failed("exit status " + status);
  }

  private long left() {
    return deadline - System.nanoTime();
  }
}
