package dev.elected.group.pods;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.group.GroupSelector;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.kube.LabelSelectors;
import dev.elected.kube.ResourceId;
import dev.elected.kube.lite.MemoryList;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PodCacheTest extends MemoryList {
  private final BlockingQueue<String> news = new LinkedBlockingQueue<>();
  private final Set<Object> urgentWork = ConcurrentHashMap.newKeySet();
  private final Semaphore answers = new Semaphore(100);
  private final PodCache cache = new PodCache(this, news::add, this::beginUrgentWork);
  private final List<SelectedPods> opened = new ArrayList<>();

  @AfterEach
  void closeAll() {
    opened.forEach(SelectedPods::close);
    Awaitility.await("the watch to end with the last group").until(() -> watches.get() == 0);
  }

  @Test
  void groupsShareOneListAndSeeOnlyTheirOwnPods() throws InterruptedException {
    stored.addAll(List.of(pod("a", "app", "web"), pod("b", "app", "db"), pod("c", "tier", "web")));
    SelectedPods web = select("web", ofApp("web"));
    assertThat(next()).isEqualTo("shop");
    SelectedPods any = select("any", LabelSelectors.having("app"));

    assertThat(names(web)).containsExactly("a");
    assertThat(names(any)).containsExactlyInAnyOrder("a", "b");
    assertThat(lists).hasValue(1);
  }

  @Test
  void theFirstListIsUrgentUntilItHasCome() {
    answers.drainPermits();

    select("web", ofApp("web"));
    assertThat(urgentWork).hasSize(1);

    answers.release();
    Awaitility.await().until(urgentWork::isEmpty);
    assertThat(news).containsExactly("shop");
  }

  @Override
  public Reply call(String method, String path, JsonNode body) {
    answers.acquireUninterruptibly();
    return super.call(method, path, body);
  }

  private Runnable beginUrgentWork() {
    var work = new Object();
    urgentWork.add(work);
    return () -> urgentWork.remove(work);
  }

  @Test
  void aPodThatMovesIsNewsToBothGroupsAndToNoOther() throws InterruptedException {
    stored.add(pod("a", "app", "web"));
    SelectedPods web = select("web", ofApp("web"));
    next();
    SelectedPods db = select("db", ofApp("db"));
    select("idle", ofApp("idle"));

    send("MODIFIED", pod("a", "app", "db"));
    assertThat(List.of(next(), next())).containsExactly("web", "db");
    assertThat(names(web)).isEmpty();
    assertThat(names(db)).containsExactly("a");

    send("DELETED", pod("a", "app", "db"));
    assertThat(next()).isEqualTo("db");
    assertThat(names(db)).isEmpty();
  }

  @Test
  void oneGroupsLabelIsNoNewsToAnotherButGivesItTheNewVersion() throws InterruptedException {
    stored.add(pod("a", "app", "web"));
    SelectedPods first = select("first", ofApp("web"));
    next();
    SelectedPods second = select("second", ofApp("web"));
    ObjectNode labelled = pod("a", "app", "web");
    labelled.withObject("/metadata").put("resourceVersion", "2");
    labelled.withObject("/metadata/labels").put("role.elected.dev/first", "leader");
    labelled.withObject("/metadata/annotations").put("term.elected.dev/first", "7");

    send("MODIFIED", labelled);

    assertThat(next()).isEqualTo("first");
    assertThat(first.items().orElseThrow()).containsExactly(GroupPod.from(labelled, "first"));
    assertThat(second.items().orElseThrow()).containsExactly(GroupPod.from(labelled, "second"));
    assertThat(news).isEmpty();
  }

  @Test
  void knowsOfALostPodOnlyOnceItHasListed() throws InterruptedException {
    var unserved = new ResourceId("shop", "unserved");
    stored.add(pod("a", "app", "web"));
    assertThat(cache.lacks(unserved, "gone", pod -> true)).isFalse();
    select("web", ofApp("web"));
    next();
    assertThat(cache.lacks(unserved, "gone", pod -> true)).isTrue();
    assertThat(cache.lacks(unserved, "a", pod -> true)).isFalse();
    assertThat(cache.lacks(unserved, "a", pod -> pod.roleLabels().leads())).isTrue();
  }

  @Test
  void aNewSelectorIsNotJudgedByACacheThatIsBehind() throws Exception {
    stored.add(pod("a", "app", "web"));
    try (var pods = new GroupPods(cache, this, () -> news.add("group"))) {
      pods.follow(groupOf("web"));
      next();
      stored.set(0, pod("a", "app", "renamed"));

      Group edited = groupOf("renamed");
      pods.follow(edited);
      assertThat(pods.read(edited).orElseThrow()).extracting(GroupPod::name).containsExactly("a");

      send("MODIFIED", stored.get(0));
      next();
      pods.read(edited);
      int listed = lists.get();
      assertThat(pods.read(edited).orElseThrow()).hasSize(1);
      assertThat(lists).as("lists once the cache has caught up").hasValue(listed);
    }
  }

  private static Group groupOf(String app) {
    return Group.from(
        Json.parse(
            """
            {"metadata": {"namespace": "shop", "name": "g", "uid": "1", "annotations": {"elected.dev/uid": "1"}},
             "spec": {"selector": {"matchLabels": {"app": "%s"}}}}
            """
                .formatted(app)));
  }

  private SelectedPods select(String group, LabelSelector selector) {
    opened.add(cache.select(new ResourceId("shop", group), selector, () -> news.add(group)));
    return opened.get(opened.size() - 1);
  }

  private String next() throws InterruptedException {
    return news.poll(1, TimeUnit.MINUTES);
  }

  private void send(String type, JsonNode pod) {
    events.add(Json.object().put("type", type).set("object", pod));
  }

  private static LabelSelector ofApp(String app) {
    return LabelSelectors.of(new GroupSelector(Map.of("app", app), null));
  }

  private static List<String> names(SelectedPods pods) {
    return pods.items().orElseThrow().stream().map(GroupPod::name).toList();
  }

  private static ObjectNode pod(String name, String label, String value) {
    ObjectNode pod = Json.object();
    pod.putObject("metadata")
        .put("name", name)
        .put("resourceVersion", "1")
        .putObject("labels")
        .put(label, value);
    return pod;
  }
}
