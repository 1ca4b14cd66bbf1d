package dev.elected.engine.etcd.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.elected.connect.Proto;
import dev.elected.engine.data.DamagedDataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ends of logs, which a healthy server does not produce on request. */
class WalTest {
  @TempDir Path directory;

  @Test
  void aLaterLeadersEntryCutsOffTheEntriesThatItReplaces() throws IOException {
    try (var wal = new Wal.RecordWriter(file())) {
      wal.append(Wal.ENTRY, entry(1, 7));
      wal.append(Wal.ENTRY, entry(1, 8));
      wal.append(Wal.ENTRY, entry(2, 7));
    }
    assertThat(end()).containsExactly(2L, 7L);
  }

  @Test
  void aSnapshotFromTheLeaderEndsTheLogOnceItIsCommitted() throws IOException {
    try (var wal = new Wal.RecordWriter(file())) {
      wal.append(Wal.ENTRY, entry(1, 7));
      wal.append(Wal.SNAPSHOT, Proto.EMPTY.with(1, 500).with(2, 3));
      wal.append(Wal.STATE, Proto.EMPTY.with(1, 3).with(3, 500));
      wal.append(Wal.SNAPSHOT, Proto.EMPTY.with(1, 900).with(2, 3));
    }
    assertThat(end()).containsExactly(3L, 500L);
  }

  @Test
  void dropsAWriteThatAPowerCutToreButRefusesAChangedOne() throws IOException {
    try (var wal = new Wal.RecordWriter(file())) {
      wal.append(Wal.ENTRY, entry(1, 7));
      wal.append(Wal.ENTRY, entry(1, 8).with(4, "x".repeat(2000)));
    }
    byte[] bytes = Files.readAllBytes(file());
    bytes[600] = 0;
    Files.write(file(), bytes);
    assertThatThrownBy(this::end).isInstanceOf(DamagedDataException.class);
    Arrays.fill(bytes, 512, 1024, (byte) 0);
    Files.write(file(), bytes);
    assertThat(end()).containsExactly(1L, 7L);
  }

  private static Proto entry(long term, long index) {
    return Proto.EMPTY.with(2, term).with(3, index);
  }

  private List<Long> end() throws IOException {
    var log = new RaftLog();
    Wal.read(Wal.files(directory), log);
    return List.of(log.lastTerm(), log.lastIndex());
  }

  private Path file() {
    return directory.resolve("0-0.wal");
  }
}
