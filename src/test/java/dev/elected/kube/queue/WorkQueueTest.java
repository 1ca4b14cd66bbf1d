package dev.elected.kube.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.kube.ResourceId;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A pass that has started runs only when the test says so, and so does time. */
class WorkQueueTest implements Reconciler {
  private record Alarm(Duration at, FutureTask<?> task) {}

  private final Deque<Runnable> started = new ArrayDeque<>();
  private final PriorityQueue<Alarm> alarms = new PriorityQueue<>(Comparator.comparing(Alarm::at));
  private final Map<String, Priority> priorities = new HashMap<>();
  private final List<String> passes = new ArrayList<>();
  private final Dispatcher dispatcher = new Dispatcher(started::add, this::after);
  private final WorkQueue queue = dispatcher.queue("groups", Duration.ofSeconds(1), this);
  private Function<ResourceId, Optional<Duration>> pass = id -> Optional.empty();
  private Duration now = Duration.ZERO;

  @Override
  public Optional<Duration> reconcile(ResourceId id) {
    passes.add(id.toString());
    return pass.apply(id);
  }

  @Override
  public Priority priorityOf(ResourceId id) {
    return priorities.getOrDefault(id.toString(), Priority.NORMAL);
  }

  @Test
  void aFailoverStartsAtOnceWhileOtherWorkHoldsEverySlot() {
    dispatcher.start();
    IntStream.range(0, 20).forEach(tenant -> addMany("bulk" + tenant, 50, Priority.NORMAL));
    int running = started.size();

    add("bulk0", "49", Priority.FAILOVER);

    assertThat(started).hasSize(running + 1);
    started.removeLast().run();
    runAll();
    assertThat(passes).startsWith("bulk0/49").hasSize(1000).doesNotHaveDuplicates();
  }

  @Test
  void otherPassesStartOneAtATimeDuringUrgentWork() {
    dispatcher.start();
    Runnable end = dispatcher.beginUrgentWork();

    IntStream.range(0, 20).forEach(tenant -> addMany("bulk" + tenant, 1, Priority.NORMAL));
    assertThat(started).hasSize(1);

    end.run();
    assertThat(started).hasSize(8);
  }

  @ParameterizedTest
  @EnumSource(Priority.class)
  void namespacesTakeTurns(Priority priority) {
    addMany("big", 1000, priority);
    addMany("small", 2, priority);
    dispatcher.start();
    runAll();
    assertThat(passes).startsWith("big/0", "small/0", "big/1", "small/1", "big/2");
  }

  @Test
  void oneNamespacesFailoversLeaveRoomForAnothersAndForOtherWork() {
    dispatcher.start();
    addMany("storm", 1000, Priority.FAILOVER);
    List<Runnable> storm = List.copyOf(started);
    started.clear();

    add("calm", "failover", Priority.FAILOVER);
    addMany("calm", 5, Priority.NORMAL);

    assertThat(started).as("the failover, and one other pass at a time").hasSize(2);
    runAll();
    assertThat(passes).hasSize(6).allMatch(name -> name.startsWith("calm/"));
    assertThat(storm).hasSize(4);
  }

  @Test
  void aPassThatHangsLosesItsSlot() {
    dispatcher.start();
    addMany("tenant", 5, Priority.NORMAL);
    started.clear();

    elapse(Dispatcher.SLICE);

    assertThat(passes).containsExactly("tenant/4");
  }

  @Test
  void passesThatAllHangDoNotPileUpWithoutEnd() {
    dispatcher.start();
    addMany("tenant", 1000, Priority.NORMAL);
    while (now.compareTo(Duration.ofSeconds(5)) < 0) {
      ring();
    }
    assertThat(started).hasSizeBetween(Dispatcher.CROWDED, Dispatcher.CROWDED + 4);
  }

  @Test
  void pacedPassesComeInOneBurstAndThenSteadily() {
    dispatcher.start();
    addMany("tenant", 1000, Priority.PACED);
    add("tenant", "other", Priority.NORMAL);
    runAll();
    assertThat(passes).hasSize(Lane.BURST + 1).contains("tenant/other");

    elapse(Dispatcher.PACE.multipliedBy(100));

    assertThat(passes).hasSize(Lane.BURST + 101);
  }

  @Test
  void manyThatAskToBeRecheckedShareOnePaceWhichNoEventWaitsFor() {
    dispatcher.start();
    pass = id -> Optional.of(Duration.ofSeconds(1));
    addMany("troubled", 1000, Priority.NORMAL);
    elapse(Duration.ofSeconds(1));
    passes.clear();

    elapse(betweenRechecks().multipliedBy(50));
    assertThat(passes).hasSize(50);

    add("troubled", "999", Priority.NORMAL);
    runAll();
    assertThat(passes).endsWith("troubled/999");
  }

  @Test
  void eventsDuringAPassCallForOneMoreAfterIt() {
    dispatcher.start();
    pass =
        id -> {
          if (passes.size() == 1) {
            IntStream.range(0, 3).forEach(event -> queue.add(id));
            assertThat(started).isEmpty();
          }
          return Optional.empty();
        };
    add("tenant", "a", Priority.NORMAL);
    add("tenant", "a", Priority.FAILOVER);
    elapse(Duration.ofHours(1));
    assertThat(passes).containsExactly("tenant/a", "tenant/a");
  }

  @Test
  void anEventPutsOffThePassThatWasScheduled() {
    dispatcher.start();
    pass = id -> Optional.of(Duration.ofSeconds(10));
    add("tenant", "a", Priority.NORMAL);
    elapse(Duration.ofSeconds(9));
    add("tenant", "a", Priority.NORMAL);
    elapse(Duration.ofSeconds(9));
    assertThat(passes).hasSize(2);
    elapse(Duration.ofSeconds(1));
    assertThat(passes).hasSize(3);
  }

  @Test
  void aFailedPassIsTriedAgainLessAndLessOften() {
    List<Long> times = new ArrayList<>();
    dispatcher.start();
    pass =
        id -> {
          times.add(now.toMillis());
          throw new KubernetesClientException("raced", 409, null);
        };
    add("tenant", "a", Priority.NORMAL);
    elapse(Duration.ofSeconds(3));
    assertThat(times).containsExactly(0L, 250L, 750L, 1750L, 2750L);
  }

  @Test
  void groupsThatStayLeaderlessDoNotKeepTheirPriority() {
    dispatcher.start();
    pass = id -> Optional.of(Duration.ofSeconds(2));
    addMany("tenant", 100, Priority.FAILOVER);
    runAll();
    now = Duration.ofSeconds(2);
    List.copyOf(alarms).forEach(alarm -> alarm.task().run());
    started.clear();

    add("tenant", "new", Priority.FAILOVER);

    assertThat(started).hasSize(1);
  }

  private void addMany(String namespace, int count, Priority priority) {
    IntStream.range(0, count).forEach(index -> add(namespace, "" + index, priority));
  }

  private void add(String namespace, String name, Priority priority) {
    var id = new ResourceId(namespace, name);
    priorities.put(id.toString(), priority);
    queue.add(id);
  }

  private Future<?> after(Duration delay, Runnable task) {
    var alarm = new Alarm(now.plus(delay), new FutureTask<>(task, true));
    alarms.add(alarm);
    return alarm.task();
  }

  private void runAll() {
    while (!started.isEmpty()) {
      started.remove().run();
    }
  }

  private void elapse(Duration time) {
    Duration end = now.plus(time);
    runAll();
    while (!alarms.isEmpty() && alarms.element().at().compareTo(end) <= 0) {
      ring();
      runAll();
    }
    now = end;
  }

  private void ring() {
    now = alarms.element().at();
    alarms.remove().task().run();
  }
}
