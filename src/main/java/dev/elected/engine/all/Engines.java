package dev.elected.engine.all;

import dev.elected.api.Refusal;
import dev.elected.election.StoreProvider;
import dev.elected.engine.Engine;
import dev.elected.engine.data.EngineData;
import dev.elected.engine.etcd.Etcd;
import dev.elected.engine.kudu.Kudu;
import dev.elected.engine.zookeeper.ZooKeeper;
import java.util.List;
import java.util.Optional;

/** The engines that {@code spec.engine} can name. */
public final class Engines {
  private Engines() {}

  public static List<Engine> all() {
    return List.of(new ZooKeeper(), new Etcd(), new Kudu());
  }

  /** Throws a {@link Refusal} for an engine whose data the operator does not handle. */
  public static EngineData data(String name) {
    if (named(name) instanceof EngineData.Provider provider) {
      return provider.data();
    }
    throw Refusal.invalid(
        "Backup, restore and recovery are for ZooKeeper and etcd. Kudu's masters hold only a catalog, which is of no use without the tablet servers' data.");
  }

  public static Optional<StoreProvider> storeProvider(String name) {
    return named(name) instanceof StoreProvider provider ? Optional.of(provider) : Optional.empty();
  }

  public static Engine named(String name) {
    return all().stream()
        .filter(engine -> engine.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.invalid(
                    "spec.engine is "
                        + name
                        + ", which this release of the operator does not know."));
  }
}
