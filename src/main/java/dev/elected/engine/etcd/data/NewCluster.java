package dev.elected.engine.etcd.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import dev.elected.connect.Proto;
import dev.elected.election.StoreProvider;
import dev.elected.engine.Login;
import dev.elected.engine.data.DamagedDataException;
import dev.elected.support.LocalFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;

/**
 * Finishes what etcd's restore tool began. The tool starts again at term 1, and can only add to the
 * revision, so two restores of one backup would hand out the same tokens.
 */
record NewCluster(Path database, Path wal) {
  private static final int LONGEST_LOCK = 256;
  private static final int BCRYPT_HASH = 60;

  /**
   * The tool left an empty last key at its new revision, and asked for a compaction there. That key
   * never begins a page, so no other page names it.
   */
  void raiseRevision(long revision) throws IOException {
    long[] offsets;
    try (Bolt bolt = Bolt.open(database)) {
      Bolt.Element last = bolt.find("key", null);
      Bolt.Element compaction = bolt.find("meta", "scheduledCompactRev");
      if (last.valueSize() != 0 || bolt.valueOf(compaction, 8).getLong() != last.key().getLong(0)) {
        throw new DamagedDataException("etcd's restore tool did not raise the revision");
      }
      offsets = new long[] {last.value() - last.key().capacity(), compaction.value()};
    }
    try (var file = new RandomAccessFile(database.toFile(), "rwd")) {
      for (long offset : offsets) {
        file.seek(offset);
        file.writeLong(revision);
      }
    }
  }

  /**
   * The data has the password that root had then, which may be lost. Every bcrypt hash is as long
   * as any other, so the new one takes the old one's place.
   */
  void setRootPassword(String password) throws IOException {
    OptionalLong offset = rootHash();
    if (offset.isPresent()) {
      byte[] salt = new byte[16];
      new SecureRandom().nextBytes(salt);
      try (var file = new RandomAccessFile(database.toFile(), "rwd")) {
        file.seek(offset.getAsLong());
        file.writeBytes(OpenBSDBCrypt.generate("2a", password.getBytes(UTF_8), salt, 10));
      }
    }
  }

  private OptionalLong rootHash() throws IOException {
    try (Bolt bolt = Bolt.open(database)) {
      if (bolt.get("authUsers", Login.ROOT).isEmpty()) {
        return OptionalLong.empty();
      }
      Bolt.Element root = bolt.find("authUsers", Login.ROOT);
      byte[] user = bolt.valueOf(root, root.valueSize()).array();
      ByteString hash = Proto.parse(ByteString.copyFrom(user)).bytes(2);
      return hash.size() == BCRYPT_HASH
          ? OptionalLong.of(root.value() + Bytes.indexOf(user, hash.toByteArray()))
          : OptionalLong.empty();
    }
  }

  /**
   * Ends the log as a leader of that term would have. Its entries delete the groups' locks, whose
   * old holders would otherwise pass again.
   */
  void raiseTerm(long term) throws IOException {
    List<Path> files = Wal.files(wal);
    Path next = wal.resolve("next");
    var log = new RaftLog();
    try (var copy = new Wal.RecordWriter(next)) {
      Wal.read(
          files,
          (type, data) -> {
            log.accept(type, data);
            copy.append(type, data);
          });
      long index = log.lastIndex();
      copy.append(Wal.ENTRY, Proto.EMPTY.with(2, term).with(3, ++index));
      for (String lock : locks()) {
        Proto header = Proto.EMPTY.with(1, ++index).with(2, "root").with(3, Long.MAX_VALUE);
        Proto delete = Proto.EMPTY.with(5, Proto.EMPTY.with(1, lock)).with(100, header);
        copy.append(Wal.ENTRY, Proto.EMPTY.with(2, term).with(3, index).with(4, delete));
      }
      copy.append(Wal.STATE, Proto.EMPTY.with(1, term).with(3, index));
    }
    LocalFiles.move(next, files.get(0));
  }

  private Set<String> locks() throws IOException {
    Set<String> locks = new TreeSet<>();
    try (Bolt bolt = Bolt.open(database)) {
      bolt.forEach(
          "key",
          element -> {
            if (element.valueSize() > 0 && element.valueSize() < LONGEST_LOCK) {
              String key =
                  Proto.parse(ByteString.copyFrom(bolt.valueOf(element, LONGEST_LOCK))).text(1);
              if (StoreProvider.LOCK.matcher(key).matches()) {
                locks.add(key);
              }
            }
          });
    }
    return locks;
  }
}
