package dev.elected.backup.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.engine.all.Engines;
import dev.elected.engine.data.Disks;
import dev.elected.engine.data.EngineData;
import dev.elected.engine.data.LogPosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiskSwapTest {
  private static final LogPosition AT = new LogPosition(0, 1, 1);

  private static final class Killed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  @ParameterizedTest
  @CsvSource({"zookeeper, false", "zookeeper, true", "etcd, false", "etcd, true"})
  void whereverItIsKilledNoMemberStartsOnAMixtureAndTheNextRunEndsAlike(
      String name, boolean logDisk, @TempDir Path home) throws IOException {
    EngineData engine = Engines.data(name);
    Disks draft = filled(engine, Disks.under(home.resolve("draft"), logDisk), "new");
    int changes = 0;
    for (boolean killed = true; killed; changes++) {
      Disks disks = filled(engine, Disks.under(home.resolve("run" + changes), logDisk), "old");
      killed = killedAfter(changes, engine, disks, draft);
      List<String> between = read(engine, disks);
      if (!between.get(between.size() - 1).isEmpty()) {
        assertThat(Set.copyOf(between)).as("contents that a member would start on").hasSize(1);
      }

      var again = new DiskSwap(engine, disks, () -> {});
      assertThat(again.underWay().isPresent() || Set.copyOf(between).size() == 1).isTrue();
      assertThat(again.install(draft, "t", AT, "done")).isEqualTo("done");
      assertThat(read(engine, disks)).containsOnly("new");
      assertThat(read(engine, disks.resolve("before-recovery-t"))).containsOnly("old");

      filled(engine, disks, "written since");
      assertThat(again.install(draft, "t", AT, "twice")).isEqualTo("done");
      assertThat(read(engine, disks)).containsOnly("written since");
    }
    assertThat(changes).isGreaterThan(3 * engine.contents(draft).size());
  }

  private static boolean killedAfter(int changes, EngineData engine, Disks disks, Disks draft)
      throws IOException {
    var left = new AtomicInteger(changes);
    Runnable kill =
        () -> {
          if (left.getAndDecrement() == 0) {
            throw new Killed();
          }
        };
    try {
      new DiskSwap(engine, disks, kill).install(draft, "t", AT, "done");
      return false;
    } catch (Killed e) {
      return true;
    }
  }

  private static Disks filled(EngineData engine, Disks disks, String text) throws IOException {
    for (Path content : engine.contents(disks)) {
      Files.writeString(Files.createDirectories(content).resolve("file"), text);
    }
    return disks;
  }

  private static List<String> read(EngineData engine, Disks disks) throws IOException {
    List<String> texts = new ArrayList<>();
    for (Path content : engine.contents(disks)) {
      texts.add(Files.exists(content) ? Files.readString(content.resolve("file")) : "");
    }
    return texts;
  }
}
