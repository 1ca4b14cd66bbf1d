package dev.elected.engine.etcd.data;

import dev.elected.connect.Proto;
import dev.elected.support.LocalFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Has etcd itself apply a survivor's whole log to a copy of its database. The database alone lags
 * the log, and --force-new-cluster drops entries that the member had not yet heard were committed:
 * both would lose acknowledged writes that this disk holds.
 *
 * <p>The copy of the log calls every entry committed, and ends with the member's own removal, upon
 * which etcd exits. The copy also names another cluster, so that no old member will talk to it.
 */
record Replay(Path directory) {
  private static final int CONF_CHANGE = 1;
  private static final int ADD = 0;
  private static final int REMOVE = 1;
  private static final long OTHER_CLUSTER = 0xe1ec7ed;

  /** Raft cannot remove a last voter, so one is added first. It also shows that all was applied. */
  private static final long WITNESS = 0xe1ec7ed;

  /**
   * Once they have stopped, releases such as 3.5.33 choose at random between exit code 0 and that
   * error, which would fail the pod. {@link #requireFinished} tells whether the work was done.
   */
  private static final String EITHER_EXIT =
      """
      said=$("$@" 2>&1) && exit
      code=$?
      case $said in *'"server is stopping"'*) exit 0 ;; esac
      printf '%s\\n' "$said" >&2
      exit $code""";

  private PortableShell shell() {
    return new PortableShell(directory.resolveSibling("shell"));
  }

  Path database() {
    return directory.resolve("member/snap/db");
  }

  void prepare(Path snap, List<Path> wal) throws IOException {
    LocalFiles.copy(snap, directory.resolve("member/snap"));
    shell().install();
    var log = new RaftLog();
    try (var copy =
        new Wal.RecordWriter(directory.resolve("member/wal").resolve(wal.get(0).getFileName()))) {
      Wal.read(
          wal,
          (type, data) -> {
            log.accept(type, data);
            if (type == Wal.METADATA) {
              copy.append(type, Proto.EMPTY.with(1, log.memberId()).with(2, OTHER_CLUSTER));
            } else {
              copy.append(type, data);
            }
          });
      long term = log.currentTerm();
      long last = log.lastIndex();
      String witness = "{\"id\":" + WITNESS + ",\"peerURLs\":[\"unix://witness:0\"]}";
      copy.append(
          Wal.ENTRY,
          entry(term, last + 1, Proto.EMPTY.with(2, ADD).with(3, WITNESS).with(4, witness)));
      copy.append(
          Wal.ENTRY, entry(term, last + 2, Proto.EMPTY.with(2, REMOVE).with(3, log.memberId())));
      copy.append(Wal.STATE, Proto.EMPTY.with(1, term).with(3, last + 2));
    }
  }

  private static Proto entry(long term, long index, Proto change) {
    return Proto.EMPTY.with(1, CONF_CHANGE).with(2, term).with(3, index).with(4, change);
  }

  /** It listens only on sockets in its working directory. */
  List<String> command() {
    return shell()
        .command(
            EITHER_EXIT,
            "/usr/local/bin/etcd",
            "--data-dir=" + directory,
            "--listen-peer-urls=unix://peer:0",
            "--listen-client-urls=unix://client:0",
            "--advertise-client-urls=unix://client:0",
            "--quota-backend-bytes=-1",
            "--logger=zap",
            "--log-level=error");
  }

  /** etcd also exits with code 0 when it is told to stop. */
  void requireFinished() throws IOException {
    try (Bolt bolt = Bolt.open(database())) {
      if (bolt.get("members", Long.toHexString(WITNESS)).isEmpty()) {
        throw new IOException("etcd stopped before it had applied its log");
      }
    }
  }
}
