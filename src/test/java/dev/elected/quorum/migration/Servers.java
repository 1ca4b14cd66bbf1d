package dev.elected.quorum.migration;

import dev.elected.quorum.migration.Node.Config;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The servers of both sides. The old ones start as the charts start them: ZooKeeper's with their
 * fixed list, and etcd's by adding themselves back if they find that they were removed.
 */
final class Servers {
  final Map<Integer, Node> nodes = new TreeMap<>();
  final Set<Integer> acknowledged = new HashSet<>();

  /** Old servers that no name leads to. Connections that are open stay. */
  final Set<Integer> unnamed = new HashSet<>();

  int elections;

  /** The ZooKeeper server that syncs anew just as the next change commits, if any. */
  Node syncsNext;

  private final boolean etcd;
  private final Random random;
  private final Set<Integer> fixedList;

  /** Those that etcd's configuration has, or last had. */
  private final Map<Integer, Integer> incarnations = new HashMap<>();

  private int counter;

  Servers(boolean etcd, int size, Random random) {
    this.etcd = etcd;
    this.random = random;
    fixedList = IntStream.rangeClosed(1, size).boxed().collect(Collectors.toSet());
    Node first = null;
    for (int id : fixedList) {
      Node node = node(id);
      node.pod = Node.Pod.PRESENT;
      node.running = true;
      node.hasData = true;
      node.config = new Config(1, fixedList, Set.of());
      first = first == null || random.nextBoolean() ? node : first;
    }
    lead(first, List.copyOf(nodes.values()));
    elections = 0;
  }

  Node node(int id) {
    return nodes.computeIfAbsent(id, unused -> new Node(id, fixedList.contains(id)));
  }

  List<Node> followersOf(Node leader) {
    return nodes.values().stream().filter(node -> leader.equals(node.leader)).toList();
  }

  /** Those that a client can write through. */
  List<Node> leaders() {
    return nodes.values().stream()
        .filter(
            node ->
                node.leads()
                    && followersOf(node).stream().anyMatch(one -> !unnamed.contains(one.id)))
        .toList();
  }

  int incarnationOf(int id) {
    return incarnations.getOrDefault(id, 0);
  }

  void start(Node node, long now) {
    Optional<Node> leader = leaders().stream().findFirst();
    if (etcd && leader.filter(led -> isRemoved(node, led)).isPresent()) {
      if (!node.old || fixedList.size() == 1 || !allVotersFollow(leader.get())) {
        return;
      }
      node.wipe();
      if (!leader.get().config.holds(node.id)) {
        change(leader.get(), node.id, true, false);
      }
    }
    if (etcd && !node.hasData) {
      node.incarnation = incarnationOf(node.id);
    } else if (!etcd && node.old) {
      node.config = new Config(0, fixedList, Set.of());
    }
    node.running = true;
    node.startedAt = now;
  }

  private boolean isRemoved(Node node, Node leader) {
    return !leader.config.holds(node.id)
        || (node.hasData && node.incarnation != incarnationOf(node.id));
  }

  boolean allVotersFollow(Node leader) {
    return leader.config.voters().stream().allMatch(id -> leader.equals(node(id).leader));
  }

  /** A second of the servers' own life. */
  void tick() {
    dropLeaders();
    // Any few that hear from each other first may elect, before the rest are heard.
    elect(looking().stream().filter(unused -> random.nextInt(3) > 0).toList());
    looking().stream().filter(unused -> random.nextInt(4) > 0).forEach(this::follow);
    for (Node leader : leaders()) {
      check(leader.log.containsAll(acknowledged), "an acknowledged write is lost");
      leader.log.add(++counter);
      acknowledged.add(counter);
      replicate(leader, leader.config);
    }
    check(leaders().size() < 2, "there are two clusters");
  }

  void dropLeaders() {
    for (Node node : nodes.values()) {
      if (node.leads() && !node.config.isMajority(followersOf(node))) {
        node.leader = null;
      }
    }
    nodes.values().stream()
        .filter(node -> node.leader != null && !node.leader.leads())
        .forEach(node -> node.leader = null);
  }

  private List<Node> looking() {
    return nodes.values().stream().filter(node -> node.running && node.leader == null).toList();
  }

  private boolean canMeet(Node one, Node other) {
    return one.equals(other) || (!unnamed.contains(one.id) && !unnamed.contains(other.id));
  }

  private void elect(List<Node> some) {
    for (Node caller : some) {
      List<Node> heard =
          some.stream()
              .filter(
                  node -> node.leader == null && (node.hasData || etcd) && canMeet(caller, node))
              .filter(node -> caller.config.voters().contains(node.id))
              .filter(node -> !etcd || node.incarnation == incarnationOf(node.id))
              .toList();
      if (!etcd) {
        // A server adopts any later configuration that it hears of, and starts over.
        Config latest =
            Stream.concat(heard.stream(), Stream.of(caller))
                .map(node -> node.config)
                .max(Comparator.comparingLong(Config::version))
                .orElseThrow();
        boolean agreed = latest.equals(caller.config);
        heard.forEach(node -> node.config = latest);
        caller.config = caller.leader == null ? latest : caller.config;
        if (!agreed) {
          continue;
        }
      }
      Optional<Node> best =
          heard.stream()
              .max(
                  Comparator.comparingLong((Node node) -> node.logEpoch)
                      .thenComparing(node -> node.log.size())
                      .thenComparing(node -> node.id));
      if (best.filter(node -> node.config.isMajority(heard)).isPresent()) {
        lead(best.get(), heard);
      }
    }
  }

  void lead(Node leader, List<Node> backers) {
    elections++;
    leader.epoch = backers.stream().mapToLong(node -> node.epoch).max().orElseThrow() + 1;
    leader.logEpoch = leader.epoch;
    if (leader.config.version() == 0) {
      leader.config = new Config(leader.epoch << 32, leader.config.voters(), Set.of());
    }
    backers.forEach(node -> sync(node, leader));
  }

  private void follow(Node node) {
    for (Node leader : nodes.values()) {
      boolean known =
          !node.hasData || followersOf(leader).stream().anyMatch(one -> node.config.holds(one.id));
      if (leader.leads() && known && canMeet(node, leader) && node.epoch <= leader.epoch) {
        if (etcd && (isRemoved(node, leader) || node.incarnation != incarnationOf(node.id))) {
          node.stop();
        } else {
          sync(node, leader);
        }
        return;
      }
    }
  }

  private static void sync(Node node, Node leader) {
    boolean missed = leader.equals(node.leader) && leader.config.version() == node.missedVersion;
    node.config = missed ? node.config : leader.config;
    node.leader = leader;
    node.hasData = true;
    node.epoch = leader.epoch;
    node.logEpoch = leader.epoch;
    node.log = new ArrayList<>(leader.log);
  }

  /** To a majority of both configurations, and perhaps to more. */
  private void replicate(Node leader, Config before) {
    List<Node> followers = new ArrayList<>(followersOf(leader));
    Collections.shuffle(followers, random);
    List<Node> reached = new ArrayList<>(List.of(leader));
    for (Node node : followers) {
      if (!node.leads()
          && (!before.isMajority(reached)
              || !leader.config.isMajority(reached)
              || random.nextInt(4) > 0)) {
        sync(node, leader);
        reached.add(node);
      }
    }
  }

  /** Returns whether the engine takes the change. */
  boolean change(Node leader, int id, boolean voter, boolean learner) {
    Config before = leader.config;
    Set<Integer> voters = new HashSet<>(before.voters());
    Set<Integer> learners = new HashSet<>(before.learners());
    voters.remove(id);
    learners.remove(id);
    if (voter || learner) {
      (voter ? voters : learners).add(id);
    }
    var next = new Config((leader.epoch << 32) + ++counter, voters, learners);
    boolean adds = etcd && !before.holds(id) && next.holds(id);
    if (!leader.leads()
        || learners.size() > 1
        || (adds ? !allVotersFollow(leader) : !next.isMajority(followersOf(leader)))) {
      return false;
    }
    if (adds) {
      incarnations.put(id, counter);
    }
    missChange(leader, next);
    leader.config = next;
    leader.log.add(counter);
    replicate(leader, before);
    if (!next.holds(id) && (etcd || leader.id == id)) {
      incarnations.put(id, -1);
      node(id).stop();
    }
    dropLeaders();
    return true;
  }

  /** A server can sync as a change commits only if the commit does not need it. */
  private void missChange(Node leader, Config next) {
    List<Node> others = new ArrayList<>(followersOf(leader));
    if (syncsNext != null
        && !syncsNext.leads()
        && others.remove(syncsNext)
        && leader.config.isMajority(others)
        && next.isMajority(others)) {
      syncsNext.missedVersion = next.version();
    }
    syncsNext = null;
  }

  static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
