package dev.elected.engine.kudu;

import dev.elected.api.Refusal;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Engine;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.Release;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.Settings;
import dev.elected.engine.StartScripts;
import dev.elected.quorum.Capabilities;
import dev.elected.quorum.ledger.Layout;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Kudu's masters, started by a script that takes the list of masters from the member's disk. */
public final class Kudu implements Engine {
  static final int RPC = 7051;
  static final int WEB = 8051;
  static final String USER = "kudu";

  private static final int MOST_MASTERS = 7;

  @Override
  public String name() {
    return "kudu";
  }

  /**
   * It has one founder. Several would each note the others' UUIDs once, and one that is stopped
   * while it waits for them can start again only on a blank disk, under a new UUID.
   */
  @Override
  public Capabilities capabilities() {
    return new Capabilities(
        Capabilities.Joining.UNAIDED,
        /* handsOver= */ true,
        /* fencesRemoved= */ true,
        /* missesChanges= */ false,
        /* mostFounders= */ 1);
  }

  @Override
  public SortedMap<String, Integer> ports() {
    return new TreeMap<>(Map.of("client", RPC, "metrics", WEB));
  }

  /** A tablet server reads its list of masters once, and ends if a name in it does not resolve. */
  @Override
  public int precreatedServices() {
    return MOST_MASTERS;
  }

  @Override
  public MemberRange allowedIds(ServerConfig serverConfig, MemberId first) {
    return MemberRange.upTo(first, MOST_MASTERS);
  }

  /** A call that times out leaves its connection open. */
  @Override
  public boolean keepsDeadConnections() {
    return true;
  }

  @Override
  public boolean needsIpv4() {
    return true;
  }

  /** Since 1.18, upstream publishes no tag without the base's name. */
  @Override
  public String image(Release release) {
    return "docker.io/apache/kudu:" + release + "-ubuntu";
  }

  @Override
  public void checkRelease(Release wanted, Optional<Release> running) {
    if (wanted.isBefore(1, 17, 0) || !wanted.isBefore(1, 19, 0)) {
      throw Refusal.version("spec.version is " + wanted + "; Kudu 1.17 and 1.18 are supported.");
    }
    Release from = running.orElse(wanted);
    if (wanted.minor() < from.minor()) {
      throw Refusal.version(
          "Kudu cannot go from %s to %s: an older minor release may not read its data. Set spec.version back."
              .formatted(from, wanted));
    }
  }

  @Override
  public void checkSettings(ServerConfig serverConfig) {
    Settings.check(this, serverConfig, Settings.NO_TICK);
  }

  @Override
  public Container container(ServerConfig serverConfig) {
    serverConfig.refuseJvmOptions(name());
    return new ContainerBuilder()
        .withCommand("bash", ServerConfig.FILES + "/start.sh")
        .withReadinessProbe(StartScripts.readinessProbe())
        .build();
  }

  @Override
  public Map<String, String> files(ServerConfig serverConfig, Layout layout) {
    Map<String, String> files =
        StartScripts.files(Kudu.class, List.of("master.sh"), serverConfig, layout);
    files.put("flags", StartScripts.lines(MasterFlags.of(serverConfig).stream()));
    files.put(
        "peers",
        StartScripts.lines(layout.boots().keySet().stream().map(serverConfig.addresses()::host)));
    return files;
  }

  @Override
  public MemberClient connect(ClusterAddresses addresses, String address, MemberAccess access) {
    return new KuduMember(addresses, address);
  }
}
