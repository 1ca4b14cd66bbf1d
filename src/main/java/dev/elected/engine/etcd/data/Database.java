package dev.elected.engine.etcd.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import dev.elected.engine.Release;
import dev.elected.engine.data.DamagedDataException;
import dev.elected.support.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an etcd database says of itself.
 *
 * @param clusterVersion absent before the members have agreed on one
 */
record Database(long revision, Optional<Release> clusterVersion) {
  private static final int HASH = 32;

  static Database read(Path file) throws IOException {
    try (Bolt bolt = Bolt.open(file)) {
      // Compaction can remove the latest revision, if that was a deletion.
      long revision =
          Stream.of(
                  bolt.lastKey("key"),
                  bolt.get("meta", "scheduledCompactRev"),
                  bolt.get("meta", "finishedCompactRev"))
              .flatMap(Optional::stream)
              .mapToLong(ByteBuffer::getLong)
              .reduce(1, Math::max);
      return new Database(
          revision,
          bolt.get("cluster", "clusterVersion")
              .flatMap(text -> Release.parse(UTF_8.decode(text).toString())));
    }
  }

  /** Reads a snapshot, which is a database followed by its SHA-256. */
  static Database verify(Path snapshot) throws IOException {
    Database database = read(snapshot);
    long size = Files.size(snapshot);
    if (size % 512 != HASH) {
      throw new DamagedDataException(
          "the etcd snapshot is cut short, or is a copy of a member's db file. Take it with etcdctl snapshot save");
    }
    try (InputStream in = Files.newInputStream(snapshot)) {
      MessageDigest digest = Sha256.digest();
      ByteStreams.limit(in, size - HASH)
          .transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      if (!Arrays.equals(digest.digest(), in.readNBytes(HASH))) {
        throw new DamagedDataException(
            "the etcd snapshot is corrupt: it differs from its own checksum");
      }
    }
    return database;
  }
}
