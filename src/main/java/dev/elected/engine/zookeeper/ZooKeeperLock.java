package dev.elected.engine.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.CreateMode.CONTAINER;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import dev.elected.election.LeaderRecord;
import dev.elected.election.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.zookeeper.Op;

/**
 * The znode whose version is a term's lock. One that is made again counts from 0, so it is raised
 * to twice the term, and one more when it is released, which no earlier term has reached. Raising
 * takes a write for each step, so every ten thousand terms have a znode of their own.
 */
public record ZooKeeperLock(Znodes znodes, String parent) {
  private static final long TERMS_PER_ZNODE = 10_000;

  /** Well within the server's limit on the size of a request. */
  private static final int WRITES_AT_ONCE = 1000;

  /** The least that the lock of that record is. */
  public static Stored.Lock of(String parent, LeaderRecord record) {
    long series = record.term() / TERMS_PER_ZNODE;
    // A new znode is written at least once, so the first term of a series cannot count as 0.
    long step = record.term() % TERMS_PER_ZNODE + (series == 0 ? 0 : 1);
    return new Stored.Lock(
        parent + (series == 0 ? "/lock" : "/lock-" + series),
        2 * step + (record.holder().vacant() ? 1 : 0));
  }

  Optional<Stored.Lock> read(LeaderRecord record) {
    String path = of(parent, record).key();
    return version(path).map(version -> new Stored.Lock(path, version));
  }

  /** Every lock's znode. */
  List<String> all() {
    return znodes.children(parent).stream()
        .filter(child -> child.matches("lock(-[0-9]+)?"))
        .map(child -> parent + "/" + child)
        .toList();
  }

  /** The writes that void every earlier lock. The last gives that record's. */
  List<Op> raise(LeaderRecord next) {
    Stored.Lock goal = of(parent, next);
    String path = goal.key();
    byte[] term = Long.toString(next.term()).getBytes(UTF_8);
    List<Op> writes = new ArrayList<>();
    if (next.term() >= TERMS_PER_ZNODE) {
      all().stream()
          .filter(other -> !other.equals(path))
          .forEach(other -> writes.add(Op.setData(other, term, -1)));
    }
    int version = version(path).orElseGet(() -> make(path));
    while (goal.revision() - version > WRITES_AT_ONCE) {
      int unheld = (version + WRITES_AT_ONCE) | 1;
      if (znodes.multi(steps(path, term, version, unheld)).isEmpty()) {
        return steps(path, term, version, version + 1); // A rival was first, so this fails too.
      }
      version = unheld;
    }
    writes.addAll(steps(path, term, version, (int) Math.max(goal.revision(), version + 1)));
    return writes;
  }

  private Optional<Integer> version(String path) {
    return znodes.get(path).map(lock -> lock.getStat().getVersion());
  }

  private static List<Op> steps(String path, byte[] term, int from, int to) {
    return IntStream.range(from, to).mapToObj(version -> Op.setData(path, term, version)).toList();
  }

  /** Returns its version. */
  private int make(String path) {
    makeParent(path);
    znodes.multi(List.of(Op.create(path, new byte[0], OPEN_ACL_UNSAFE, PERSISTENT)));
    return 0;
  }

  /** It goes with its last child. A group's login may touch nothing above the group's own path. */
  private void makeParent(String path) {
    String above = path.substring(0, path.lastIndexOf('/'));
    if (!above.isEmpty() && znodes.get(above).isEmpty()) {
      makeParent(above);
      znodes.multi(List.of(Op.create(above, new byte[0], OPEN_ACL_UNSAFE, CONTAINER)));
    }
  }
}
