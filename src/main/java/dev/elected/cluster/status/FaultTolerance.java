package dev.elected.cluster.status;

import dev.elected.api.ConditionReason;
import dev.elected.api.Reason;
import dev.elected.cluster.observe.ObservedCluster;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.member.MemberId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Whether a quorum would survive the loss of any one node, and of any one zone.
 *
 * @param nodes of the voters that serve, by pod
 * @param zones by node
 * @param moving a spare is among the members
 */
record FaultTolerance(
    int majority, SortedMap<String, String> nodes, Map<String, String> zones, boolean moving) {

  static FaultTolerance of(ObservedCluster observed, Quorum quorum) {
    SortedMap<String, String> nodes = new TreeMap<>();
    for (MemberId id : quorum.membership().voters()) {
      if (id.equals(quorum.leader()) || quorum.isFollowedBy(observed.seen().member(id))) {
        Optional.of(observed.seen().member(id).location().node())
            .filter(node -> !node.isEmpty())
            .ifPresent(
                node ->
                    nodes.put(observed.record().podName(observed.snapshot().names(), id), node));
      }
    }
    return new FaultTolerance(
        quorum.majority(), nodes, observed.zones(), observed.seen().ledger().spare().isPresent());
  }

  /** The reason is {@link Reason#MEMBERS_SPREAD} just if it would. */
  ConditionReason verdict() {
    if (nodes.size() <= majority) {
      return new ConditionReason(
          Reason.TOO_FEW_MEMBERS,
          "A quorum needs every member that serves, %s, so it survives the loss of no node or zone of theirs."
              .formatted(nodes.keySet()));
    }
    return crowded("node", node -> node)
        .map(
            cause ->
                new ConditionReason(
                    Reason.MEMBERS_SHARE_NODE,
                    cause
                        + " So would the loss of its zone. "
                        + (moving
                            ? "A move is under way, and takes a voter from there as soon as it can."
                            : "Add a node, and then delete one of those pods; if its volume ties it to the node, replace that member.")))
        .orElseGet(
            () ->
                new ConditionReason(
                    Reason.MEMBERS_SPREAD,
                    "A quorum would survive the loss of any one node. " + ofZones()));
  }

  private String ofZones() {
    if (nodes.values().stream().anyMatch(node -> zones.getOrDefault(node, "").isEmpty())) {
      return "Not every node is known to have a zone.";
    }
    return crowded("zone", node -> zones.getOrDefault(node, ""))
        .orElse("It would also survive the loss of any one zone.");
  }

  private Optional<String> crowded(String kind, UnaryOperator<String> placeOfNode) {
    SortedMap<String, List<String>> podsByPlace =
        nodes.keySet().stream()
            .collect(
                Collectors.groupingBy(
                    pod -> placeOfNode.apply(nodes.getOrDefault(pod, "")),
                    TreeMap::new,
                    Collectors.toList()));
    return podsByPlace.entrySet().stream()
        .filter(place -> nodes.size() - place.getValue().size() < majority)
        .map(
            place ->
                "The loss of %s %s, which has %s, would cost the quorum."
                    .formatted(kind, place.getKey(), place.getValue()))
        .findFirst();
  }
}
