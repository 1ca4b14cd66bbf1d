package dev.elected.cluster.validate;

import static dev.elected.cluster.validate.ActionAnswers.require;

import dev.elected.api.cluster.ClusterSpec;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.Replacement;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the annotation {@code elected.dev/replace} does to the ledger. */
record ReplaceRequest(ClusterSnapshot snapshot, ClusterRecord record, Observation seen) {
  private static final Pattern NODE = Pattern.compile("[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?");

  /** A member that is stuck on its way to one node can be sent to another. */
  Replacement read(Map<String, String> arguments) {
    Ledger ledger = record.ledger();
    List<MemberId> members =
        ledger.ids(
            state ->
                state.runsHere()
                    && (state.votes()
                        || (state.joins() && ledger.replacementOf(state.id()).isPresent())));
    MemberId id =
        MemberId.parse(arguments.getOrDefault("member", ""))
            .filter(members::contains)
            .orElseThrow(
                () -> new IllegalArgumentException("member= must be one of the voters " + members));
    Optional<String> node =
        Optional.ofNullable(arguments.get("node"))
            .map(name -> name.toLowerCase(Locale.ROOT).replaceFirst("^node/", ""));
    require(
        node.stream().allMatch(NODE.asMatchPredicate()),
        "node= must be the name of a node, as kubectl get nodes shows it");
    String spare = arguments.getOrDefault("spare", "true").toLowerCase(Locale.ROOT);
    require(spare.matches("true|false"), "spare= must be true or false");
    ObservedMember member = seen.member(id);
    boolean restarting =
        ledger.restartOf(id).isPresent() && member.fault().isEmpty() && !member.overdue();
    boolean dead = Quorum.in(seen).isPresent() && !member.serves() && !restarting;
    return new Replacement(id, node, spare.equals("true") && !dead);
  }

  Ledger accept(Replacement asked) {
    Ledger ledger = record.ledger();
    MemberId id = asked.member();
    ClusterSpec spec = record.acceptedSpec().orElse(snapshot.spec());
    require(
        asked.node().isEmpty() || ClusterRecord.membersOf(spec).includes(id),
        "member " + id + " is about to leave, so it goes to no other node");
    if (asked.withSpare()) {
      boolean hasId =
          record
              .goodRevision()
              .map(
                  good ->
                      MemberIds.spareOf(
                              snapshot, spec, good.serverConfig(record.addresses(snapshot.names())))
                          .isPresent())
              .orElse(true);
      require(
          hasId || !seen.member(id).serves(),
          MemberIds.noSpare(snapshot, spec)
              + "; add spare=false to do with one voter fewer meanwhile");
    }
    require(
        !ledger.ids(MemberState::votes).equals(List.of(id))
            || (asked.withSpare() && seen.member(id).serves()),
        "member " + id + " holds the only copy of the data");
    return asked.addTo(ledger);
  }

  String describe(Replacement asked) {
    String where = asked.node().map(" on node "::concat).orElse("");

    return "Member %s is replaced%s %s."
        .formatted(
            asked.member(),
            where,
            asked.withSpare() ? "once a spare votes" : "as soon as the quorum allows");
  }
}
