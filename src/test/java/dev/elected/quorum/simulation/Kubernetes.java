package dev.elected.quorum.simulation;

import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.Disk;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.Placement;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.member.PodState.Fault;
import dev.elected.quorum.member.PodState.FaultKind;
import dev.elected.quorum.member.PodState.Life;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The API server, the StatefulSet controller and the kubelets, for one cluster. */
final class Kubernetes {
  static final int MOST_MEMBERS = 5;
  private static final int GRACE_SECONDS = 30;

  static final class Claim {
    String uid;
    Data data;
    boolean deleted;
    boolean used;
    String storageClass;
    String node = "";

    /** As the real operator last wrote it. */
    PersistentVolumeClaim written;
  }

  static final class Pod {
    MemberId id;
    String uid;
    String revision;
    Claim claim;
    Server server;
    String node = "";
    Optional<Placement> placement;

    /** Has its address, until the kubelet next looks. */
    Server impostor;

    long deletedAt = -1;

    /** Its kubelet does nothing, and so its status stands still. */
    long nodeDownAt = -1;

    long runningAt = -1;
    long readyAt = -1;
    Fault fault;
    long createdAt;
    int starts;

    /** It goes on serving for this long after its deletion. */
    int lingers;

    boolean terminating() {
      return deletedAt >= 0;
    }
  }

  final Map<MemberId, Pod> pods = new TreeMap<>();
  final Map<MemberId, Claim> claims = new TreeMap<>();
  private final Consensus engine;
  private int uids;

  long now;
  Ledger ledger = Ledger.UNFOUNDED;

  /** The ConfigMaps and the budget, and the sequence that they were made from. */
  Layout files = Layout.of(ledger);

  long filesSequence;
  Layout statefulSet = files;
  long statefulSetSequence;

  /** What the StatefulSet's templates have. */
  Optional<Placement> placement = Optional.empty();

  String storageClass = "a";

  /** The StatefulSet has been deleted, and its pods kept. */
  boolean orphaned;

  final Scheduler scheduler = new Scheduler();

  int podQuota = Integer.MAX_VALUE;

  /** How long a blank joiner takes to copy the data. */
  int copySeconds;

  /**
   * After a refused pod, the StatefulSet's controller waits ever longer unless it is written to.
   */
  private long backoffUntil;

  private long backoff = 1;

  Consumer<Pod> onCreate = pod -> {};
  Predicate<Pod> hasFiles = pod -> true;

  Kubernetes(Consensus engine) {
    this.engine = engine;
  }

  /** "bad" revisions start nowhere; "tight" ones find no node for member 2. */
  static boolean breaks(String revision, MemberId id) {
    return revision.startsWith("bad") || (revision.startsWith("tight") && id.value() % 10 == 2);
  }

  /** Why admission turns down one more pod of that revision, if it does. */
  Optional<String> refusal(String revision) {
    if (revision.startsWith("heavy") && podQuota < Integer.MAX_VALUE) {
      return Optional.of("a LimitRange forbids it");
    }
    return Optional.of("exceeded quota: quota, requested: pods=1, limited: pods=" + podQuota)
        .filter(unused -> pods.size() >= podQuota);
  }

  void wakeStatefulSet() {
    backoffUntil = 0;
  }

  void store(Ledger next) {
    ledger = next;
    for (MemberState state : next.members()) {
      Claim claim = claims.get(state.id());
      if (claim == null || claim.data == null) {
        continue;
      }
      if (state.phase() == MemberState.Phase.RETIRED && state.oldClaimUids().contains(claim.uid)) {
        claim.data.outlived = true;
      } else if (state.phase() == MemberState.Phase.LEAVING) {
        claim.data.outlived &= !engine.committed.lists(state.id(), claim.data);
      }
    }
  }

  void deleteForOperator(MemberId id, Claim claim) {
    Violation.unless(
        engine.committed == null || !engine.committed.lists(id, claim.data),
        "the disk of a member is deleted");
    claim.deleted = true;
  }

  /** The server that the operator reaches at that pod's address. */
  Optional<Server> answering(MemberId id, String podUid) {
    return Optional.ofNullable(pods.get(id))
        .filter(pod -> pod.uid.equals(podUid))
        .map(pod -> pod.server != null ? pod.server : pod.impostor)
        .filter(server -> !server.silent() && engine.running.contains(server));
  }

  Claim claim(MemberId id) {
    return claims.computeIfAbsent(
        id,
        unused -> {
          Claim claim = new Claim();
          claim.uid = "c" + ++uids;
          claim.storageClass = storageClass;
          return claim;
        });
  }

  void delete(Pod pod) {
    pod.deletedAt = pod.terminating() ? pod.deletedAt : now;
  }

  void kill(Pod pod, boolean silently) {
    if (pod.server != null) {
      engine.stop(pod.server, silently);
      pod.server = null;
    }
  }

  boolean budgetAllowsEvicting(Pod pod) {
    long healthy =
        pods.values().stream().filter(other -> ready(other) && !other.terminating()).count();
    return healthy - (ready(pod) ? 1 : 0) >= files.minAvailable();
  }

  boolean ready(Pod pod) {
    return pod.readyAt >= 0 && (pod.nodeDownAt < 0 || now - pod.nodeDownAt < 45);
  }

  /** The controllers and the kubelet each take one step for this ID. */
  void advance(MemberId id) {
    Pod pod = pods.get(id);
    boolean wanted = statefulSet.pods().includes(id);
    if (pod == null) {
      if (claims.containsKey(id) && claims.get(id).deleted) {
        claims.remove(id);
      } else if (wanted && now >= backoffUntil && !orphaned) {
        create(id);
      }
      return;
    }
    if (!wanted) {
      delete(pod);
    }
    if (pod.nodeDownAt >= 0) {
      return;
    }
    pod.impostor = null;
    if (pod.terminating() && (pod.server == null || now - pod.deletedAt >= pod.lingers)) {
      kill(pod, false);
      pods.remove(id);
      wakeStatefulSet();
    } else if (pod.server == null) {
      start(pod);
    } else {
      boolean serves =
          pod.server.leader != null
              && pod.server.data.applied != null
              && pod.server.data.applied.hasVoter(pod.server);
      pod.readyAt = !serves ? -1 : pod.readyAt < 0 ? now : pod.readyAt;
    }
  }

  private void create(MemberId id) {
    if (refusal(statefulSet.revision()).isPresent()) {
      backoff = Math.min(backoff * 4, 1000);
      backoffUntil = now + backoff;
      return;
    }
    backoff = 1;
    Pod pod = new Pod();
    pod.createdAt = now;
    pod.id = id;
    pod.uid = "p" + ++uids;
    pod.revision = statefulSet.revision();
    pod.claim = claim(id);
    pod.placement = placement;
    pods.put(id, pod);
    onCreate.accept(pod);
  }

  private void start(Pod pod) {
    pod.readyAt = -1;
    pod.runningAt = -1;
    Layout.Boot boot = files.boots().get(pod.id);
    Claim claim = pod.claim;
    Optional<String> unscheduled =
        pod.node.isEmpty() ? scheduler.schedule(pod, pods.values()) : Optional.empty();
    if (unscheduled.isPresent()) {
      pod.fault = new Fault(FaultKind.NOT_RUN, unscheduled.get());
      return;
    }
    if (breaks(pod.revision, pod.id) || !hasFiles.test(pod)) {
      pod.fault = new Fault(FaultKind.NOT_RUN, "revision " + pod.revision);
      return;
    }
    if (boot != null && boot != Layout.Boot.RESUME && claim.data == null) {
      claim.data = engine.format(pod.id, boot, files.founders(), files.route());
    }
    if (boot == null || claim.data == null) {
      pod.fault =
          new Fault(
              boot == Layout.Boot.RESUME ? FaultKind.BLANK_DISK : FaultKind.CRASH, "may not start");
      return;
    }
    if (boot == Layout.Boot.JOIN) {
      Violation.unless(!claim.data.outlived, "a disk that outlived its membership is used again");
      Violation.unless(
          engine.model.raft()
              || engine.running.stream().noneMatch(other -> other.id.equals(pod.id)),
          "two servers count under one ID");
    }
    Violation.unless(
        claim.data.logged == null || claim.data.foundings == engine.foundings,
        "a disk from before a recovery starts again");
    pod.fault = null;
    pod.runningAt = now;
    pod.server = new Server(pod.id, claim.data, boot == Layout.Boot.JOIN);
    pod.starts++;
    pod.server.blind = pod.revision.startsWith("blind");
    pod.server.mute = pod.revision.startsWith("mute");
    pod.server.copyingFor = claim.data.logged == null ? copySeconds : 0;
    engine.running.add(pod.server);
  }

  Optional<PodState> state(MemberId id) {
    return Optional.ofNullable(pods.get(id))
        .map(
            pod ->
                new PodState(
                    pod.uid,
                    pod.revision,
                    !pod.terminating()
                        ? Life.PRESENT
                        : pod.nodeDownAt >= 0 && now - pod.deletedAt > GRACE_SECONDS
                            ? Life.OVERDUE
                            : Life.TERMINATING,
                    since(pod.runningAt),
                    since(ready(pod) ? pod.readyAt : -1),
                    Optional.ofNullable(pod.fault),
                    new PodState.Location(
                        pod.node,
                        "",
                        pod.placement.map(Placement::member),
                        pod.placement.flatMap(Placement::node),
                        false)));
  }

  private Optional<Duration> since(long time) {
    return time < 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(now - time));
  }

  Disk disk(MemberId id) {
    Claim claim = claims.get(id);
    return claim == null
        ? Disk.NONE
        : new Disk(
            Set.of(claim.uid),
            claim.deleted,
            claim.used,
            claim.storageClass.equals(Scheduler.NO_CLASS),
            Optional.empty());
  }
}
