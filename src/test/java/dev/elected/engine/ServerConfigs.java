package dev.elected.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.elected.quorum.Ids;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.ledger.LogDisks;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.MemberId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;

/** Inputs for an engine, from YAML as a user would write it. */
public final class ServerConfigs {
  public static final ClusterAddresses SITE = new ClusterAddresses("shop", "db", "cluster-uid");

  private ServerConfigs() {}

  public static JsonNode yaml(String text) {
    try {
      return new YAMLMapper().readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ServerConfig of(String config, String... jvmOptions) {
    return new ServerConfig(
        SITE,
        new Release(3, 5, 16),
        Settings.read(yaml("{" + config + "}")),
        List.of(jvmOptions),
        OptionalLong.empty(),
        OptionalLong.of(1 << 30),
        Encryption.NONE,
        false,
        AuthMode.OFF);
  }

  public static Layout layout(Layout.Boot... boots) {
    SortedMap<MemberId, Layout.Boot> byId = new TreeMap<>();
    Ids.upTo(boots.length).forEach(id -> byId.put(id, boots[id.value() - 1]));
    return new Layout(
        Ids.range(boots.length),
        "revision",
        byId,
        Ids.range(2),
        0,
        PeerRoute.PLAIN,
        LogDisks.NONE,
        List.of());
  }
}
