package dev.elected.quorum.simulation;

import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.Replacement;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.simulation.Kubernetes.Claim;
import dev.elected.quorum.simulation.Kubernetes.Pod;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Edits and faults, at random. */
record RandomEvents(World world, Operator operator) {

  void any() {
    Pod pod = world.kube.pods.get(world.anyId());
    if (pod == null || world.chance(3)) {
      edit();
    } else {
      fault(pod);
    }
  }

  /** Some of these ask for a class or a node that is not there. */
  void move() {
    MemberId id = world.anyId();
    Ledger ledger = world.kube.ledger;
    int kind = world.random.nextInt(8);
    if (kind < 4) {
      world.storageClass =
          List.of("a", "b", "c", ledger.allFounding() ? "a" : Scheduler.NO_CLASS).get(kind);
      world.note("storage class " + world.storageClass);
    } else if (kind == 4) {
      world.note("the replacements are withdrawn");
      operator.withdrawReplacements();
    } else if (ledger.stateOf(id).filter(MemberState::votes).isPresent()
        && ledger.rebootstrap().isEmpty()) {
      var asked =
          new Replacement(
              id,
              Optional.of("n" + (1 + world.random.nextInt(4))),
              ledger.ids(MemberState::votes).size() == 1 || !world.chance(5));
      world.note(asked);
      operator.askToReplace(asked);
    }
  }

  private void edit() {
    int kind = world.random.nextInt(14);
    if (kind < 5) {
      world.size = world.anySize();
    } else if (kind < 9) {
      world.revision =
          List.of("r0", "r1", "r2", "r3", "bad1", "bad2", "tight").get(world.random.nextInt(7));
    } else if (kind == 9) {
      world.hibernate = !world.hibernate && world.chance(2);
      world.preferred = world.chance(2) ? Optional.of(world.anyId()) : Optional.empty();
    } else if (kind < 12) {
      request(kind == 10);
    } else if (kind == 12) {
      world.tls = world.engine.model != Model.KUDU && !world.tls;
    } else if (world.chance(2)) {
      operator.askToRecover();
    } else {
      world.engine.running.forEach(
          server -> server.data.fragmented = world.engine.model == Model.ETCD);
    }
    world.note(world.desired());
  }

  /** Most disks go, or a long while passes with no leader; or a person has had enough of that. */
  void disaster() {
    world.note("a disaster");
    if (world.chance(4)) {
      world.kube.pods.values().stream()
          .filter(pod -> world.kube.files.boots().get(pod.id) == Layout.Boot.RESUME)
          .skip(1)
          .forEach(this::blank);
    } else if (world.chance(2)) {
      world.kube.now += 15;
    } else {
      operator.askToRecover();
    }
  }

  /** The operator loses sight of every member for a while, in which the spec is edited. */
  void blackout() {
    world.engine.running.forEach(server -> server.hidden = true);
    world.revision = "r" + world.random.nextInt(4);
    world.kube.now += 35;
    world.note("a blackout, and " + world.desired());
  }

  /** Any number of members, so that there may be no majority that agrees. */
  void damage() {
    Pod pod = world.kube.pods.get(world.anyId());
    if (world.engine.model == Model.ETCD && pod != null && pod.server != null) {
      world.note("member " + pod.id + " is damaged");
      pod.server.data.hash = pod.id.value();
    }
  }

  private void request(boolean replace) {
    Ledger ledger = world.kube.ledger;
    MemberId id = world.anyId();
    Optional<MemberState> state =
        ledger
            .stateOf(id)
            .filter(MemberState::votes)
            .filter(
                unused ->
                    ledger.ids(MemberState::votes).size() > 1 && ledger.rebootstrap().isEmpty());
    if (state.isPresent()) {
      world.note((replace ? "replace " : "switch over to ") + id);
      if (replace) {
        operator.askToReplace(id);
      } else {
        operator.askToSwitchOver(
            Optional.of(id).filter(unused -> world.engine.model.capabilities.handsOver()));
      }
    }
  }

  private void fault(Pod pod) {
    Kubernetes kube = world.kube;
    String what =
        switch (world.random.nextInt(15)) {
          case 0 -> run("crashes", () -> kube.kill(pod, false));
          case 1 -> run("is deleted", () -> kube.delete(pod));
          case 2 -> run("is drained", () -> drain(pod));
          case 3 ->
              run(
                  "is cut off from its peers",
                  () -> onServer(pod, server -> server.isolated = true));
          case 4 ->
              run(
                  "is cut off from the operator",
                  () -> onServer(pod, server -> server.hidden = true));
          case 5 -> run("loses its node", () -> loseNode(pod));
          case 6 ->
              mayLose(pod)
                  ? run("has its claim deleted", () -> pod.claim.deleted = true)
                  : "is spared";
          case 7 -> mayLose(pod) ? run("loses its disk", () -> blank(pod)) : "is spared";
          case 8 -> run("sees time pass", () -> kube.now += 50);
          case 9 -> run("sees the leader step down", world.engine::stepDown);
          case 10 -> run("sees the configuration restated", world.engine::restateConfig);
          case 11 -> run("crashes, and another pod gets its address", () -> passAddress(pod));
          case 12 -> run("is reconnected in the middle of a change", () -> healAmidChange(pod));
          default -> run("is reconnected", () -> heal(pod));
        };
    world.note("member " + pod.id + " " + what);
  }

  private static String run(String what, Runnable fault) {
    fault.run();
    return what;
  }

  private static void onServer(Pod pod, Consumer<Server> change) {
    Optional.ofNullable(pod.server).ifPresent(change);
  }

  private void healAmidChange(Pod pod) {
    heal(pod);
    onServer(pod, world.engine::missNextChange);
  }

  private void passAddress(Pod pod) {
    boolean ran = pod.server != null;
    world.kube.kill(pod, false);
    pod.impostor = world.engine.running.stream().filter(other -> ran).findFirst().orElse(null);
  }

  private void drain(Pod pod) {
    if (world.kube.ready(pod) && !pod.terminating() && world.kube.budgetAllowsEvicting(pod)) {
      new Rules(world.kube, world.engine).checkEviction(pod);
      world.kube.delete(pod);
    }
  }

  private void loseNode(Pod pod) {
    pod.nodeDownAt = pod.nodeDownAt < 0 ? world.kube.now : pod.nodeDownAt;
    if (world.chance(2)) {
      world.kube.kill(pod, true);
    }
    onServer(pod, server -> server.isolated = server.hidden = true);
  }

  /**
   * A founder's disk is safe only from the moment that it is sealed, which is a documented limit.
   * Now and then a loss is allowed that leaves no majority.
   */
  private boolean mayLose(Pod pod) {
    if (world.kube.files.boots().get(pod.id) == Layout.Boot.FOUND
        || world.engine.committed == null) {
      return false;
    }
    return world.chance(6)
        || world.engine.committed.hasMajorityIn(
            intact(claim -> claim != pod.claim && !claim.deleted));
  }

  /** A stand-in server for each disk that could still run one. */
  List<Server> intact(Predicate<Claim> which) {
    return world.kube.claims.entrySet().stream()
        .filter(
            claim ->
                claim.getValue().data != null
                    && claim.getValue().data.logged != null
                    && which.test(claim.getValue()))
        .map(claim -> new Server(claim.getKey(), claim.getValue().data, false))
        .toList();
  }

  void blank(Pod pod) {
    world.kube.kill(pod, false);
    pod.claim.data = null;
  }

  private static void heal(Pod pod) {
    pod.nodeDownAt = -1;
    onServer(pod, server -> server.isolated = server.hidden = false);
  }

  void healAll() {
    world.storageClass = world.storageClass.equals(Scheduler.NO_CLASS) ? "a" : world.storageClass;
    if (world.hasMoves && world.chance(3)) {
      operator.withdrawReplacements();
    } else {
      world.kube.scheduler.nodes.add("n4");
    }
    world.kube.pods.values().forEach(RandomEvents::heal);
    world.abandoned.forEach(server -> world.engine.stop(server, true));
    world.abandoned.clear();
    world.kube.claims.values().stream()
        .filter(claim -> claim.data != null)
        .forEach(claim -> claim.data.hash = 0);
  }
}
