package dev.elected.backup.pods;

import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.Storage;
import dev.elected.cluster.model.Revision;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Engine;
import dev.elected.engine.all.Engines;
import io.fabric8.kubernetes.api.model.LimitRangeItem;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The ephemeral storage of a helper that holds copies of the data, in bytes. It has a limit only
 * where it would otherwise get a LimitRange's, or a quota would count it.
 */
record ScratchSpace(long request, OptionalLong limit) {
  private static final String RESOURCE = "ephemeral-storage";
  private static final long MIB = 1 << 20;

  /** For the logs that an engine's tools lay out in advance. */
  private static final long SLACK = 512 * MIB;

  private static final long LEAST = 128 * MIB;

  static ScratchSpace of(ClusterSpec spec, ScratchNeed need, List<LimitRangeItem> rules) {
    int copies = need.copies();
    Engine engine = Engines.named(spec.engine());
    Revision revision = Revision.of(spec, engine, "", "", "");
    long disks =
        spec.storage().volumes().values().stream()
            .map(Storage.Volume::size)
            .mapToLong(ScratchSpace::bytes)
            .sum();
    long data = engine.largestData(revision.serverConfig(new ClusterAddresses("", "", "")));
    long request = copies * Math.min(Math.min(disks, data), Math.max(LEAST, need.bytes()));
    boolean limited =
        Stream.concat(
                rules.stream().flatMap(rule -> Stream.of(rule.getDefault(), rule.getMax())),
                Stream.of(Revision.orNone(revision.resources().limits())))
            .anyMatch(amounts -> amounts.containsKey(RESOURCE));
    if (!limited) {
      return new ScratchSpace(request, OptionalLong.empty());
    }
    long limit =
        rules.stream()
            .flatMap(rule -> amount(rule.getMax()).stream())
            .reduce(copies * disks + SLACK, Math::min);
    boolean alike =
        rules.stream().anyMatch(rule -> amount(rule.getMaxLimitRequestRatio()).isPresent());
    long least =
        rules.stream().flatMap(rule -> amount(rule.getMin()).stream()).reduce(request, Math::max);
    return new ScratchSpace(alike ? limit : Math.min(least, limit), OptionalLong.of(limit));
  }

  /** A pod's emptyDir counts against its largest container, since they run in turn. */
  void addTo(ResourceRequirements resources) {
    resources.getRequests().put(RESOURCE, quantity(request));
    limit.ifPresent(most -> resources.getLimits().put(RESOURCE, quantity(most)));
  }

  private static Optional<Long> amount(Map<String, Quantity> amounts) {
    return Optional.ofNullable(amounts.get(RESOURCE)).map(ScratchSpace::bytes);
  }

  private static long bytes(Quantity amount) {
    return amount.getNumericalAmount().longValue();
  }

  private static Quantity quantity(long bytes) {
    return new Quantity(bytes % MIB == 0 ? bytes / MIB + "Mi" : Long.toString(bytes));
  }
}
