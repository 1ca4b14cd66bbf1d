package dev.elected.agent;

import static java.lang.System.Logger.Level.INFO;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.group.ElectedGroupStatus.StoreAddress;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Selectors;
import dev.elected.candidacy.Stores;
import dev.elected.election.RosterEntry;
import dev.elected.election.Store;
import dev.elected.kube.lite.ListWatch;
import dev.elected.kube.lite.ServiceAccount;
import dev.elected.support.Json;
import dev.elected.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows the group, its pods and its key through the pod's own service account. */
public final class KubernetesGroupView implements GroupView {
  private static final System.Logger LOG = System.getLogger("elected");

  private final ServiceAccount account;
  private final Stores stores;
  private volatile Group group;
  private volatile boolean deleted;
  private volatile List<GroupPod> pods = List.of();
  private volatile String key = "";
  private volatile String selector = "";
  private volatile Runnable listener = () -> {};
  private @Nullable ListWatch<GroupPod> podMirror;

  private KubernetesGroupView(ServiceAccount account, Group group) {
    this.account = account;
    this.group = group;
    this.stores = Stores.ofAgent(account.api());
  }

  /** Waits for the group to exist and for the operator to grant access, saying so. */
  public static GroupView await(ServiceAccount account, String name)
      throws IOException, InterruptedException {
    String in = "/namespaces/" + account.namespace();
    var news = new Signal();
    String byName = "?fieldSelector=metadata.name%3D";
    var groups =
        new ListWatch<>(
            account.api(),
            "/apis/elected.dev/v1" + in + "/electedgroups" + byName + name,
            Group::from,
            news::raise);
    var keys =
        new ListWatch<>(
            account.api(),
            "/api/v1" + in + "/secrets" + byName + name + "-agent",
            secret -> secret.at("/data/key").asText(),
            news::raise);
    var view = new KubernetesGroupView(account, usable(name, groups, news));
    Threads.start("group-view", () -> view.follow(groups, keys, news));
    return view;
  }

  private static Group usable(String name, ListWatch<Group> groups, Signal news)
      throws IOException, InterruptedException {
    String said = "";
    while (true) {
      long mark = news.mark();
      Optional<Group> found = groups.items().flatMap(all -> all.stream().findFirst());
      if (found.isPresent() && !found.get().hasAgents()) {
        throw new IOException(
            "the ElectedGroup " + name + " has mode: Operator, which takes no agents");
      }
      if (found
          .filter(one -> !one.deleting() && one.hasStarted())
          .filter(one -> one.spec().store() == null || one.status().store() != null)
          .isPresent()) {
        return found.get();
      }
      String cause = found.isPresent() ? "Its status says what it waits for." : groups.failure();
      if (!cause.equals(said)) {
        LOG.log(
            INFO,
            "Waiting for the ElectedGroup %s. It must have mode: Agent and select this pod, whose ServiceAccount must not be default. %s"
                .formatted(name, cause));
        said = cause;
      }
      news.await(mark, Duration.ofMinutes(1));
    }
  }

  private void follow(ListWatch<Group> groups, ListWatch<String> keys, Signal news) {
    try {
      while (true) {
        long mark = news.mark();
        var same =
            groups.items().orElse(List.of()).stream()
                .filter(one -> one.uid().equals(group.uid()))
                .findFirst();
        same.ifPresent(current -> group = current);
        deleted = same.isEmpty() || group.deleting();
        keys.items().flatMap(all -> all.stream().findFirst()).ifPresent(current -> key = current);

        followPods(news);
        listener.run();
        news.await(mark, Duration.ofMinutes(1));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void followPods(Signal news) {
    String wanted;
    try {
      wanted = Selectors.text(group);
    } catch (IllegalArgumentException reportedInStatus) {
      wanted = selector;
    }
    if (!wanted.equals(selector)) {
      Optional.ofNullable(podMirror).ifPresent(ListWatch::close);
      selector = wanted;
      podMirror =
          new ListWatch<>(
              account.api(),
              group.pods(wanted),
              pod -> GroupPod.from(pod, group.name()),
              news::raise);
    }
    Optional.ofNullable(podMirror).flatMap(ListWatch::items).ifPresent(current -> pods = current);
  }

  @Override
  public String self() {
    return RosterEntry.identity(account.podName(), account.podUid());
  }

  @Override
  public Group group() {
    return group;
  }

  @Override
  public boolean groupDeleted() {
    return deleted;
  }

  @Override
  public List<GroupPod> pods() {
    return pods;
  }

  @Override
  public Optional<byte[]> key() {
    return Optional.of(key).filter(text -> !text.isEmpty()).map(Base64.getDecoder()::decode);
  }

  @Override
  public Store store() {
    StoreAddress address = group.status().store();
    return stores.open(group, address);
  }

  @Override
  public List<GroupPod> fetchPods() throws IOException {
    if (selector.isEmpty()) {
      throw new IOException("the group has no valid selector");
    }
    return ListWatch.fetch(
        account.api(), group.pods(selector), pod -> GroupPod.from(pod, group.name()));
  }

  @Override
  public void delete(GroupPod pod) throws IOException {
    ObjectNode options = Json.object();
    options.putObject("preconditions").put("uid", pod.uid());
    account.api().call("DELETE", group.pods() + "/" + pod.name(), options).json();
  }

  @Override
  public void onChange(Runnable listener) {
    this.listener = listener;
  }
}
