package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.TlsPhase;
import java.util.Optional;

/** Turns TLS on or off in a running cluster, one move of its {@link TlsPhase} at a time. */
final class TlsMigration {
  private TlsMigration() {}

  /** A move that is no longer wanted is turned round; it need not end first. */
  static Optional<Step> turnBack(PlanContext now) {
    TlsPhase tlsPhase = now.ledger().tlsPhase();
    boolean unwanted = tlsPhase.from() - tlsPhase.step() == direction(now);
    return unwanted && now.safety().noOtherChangeInFlight(now.ledger())
        ? Optional.of(move(now, tlsPhase.reversed()))
        : Optional.empty();
  }

  /** Not beside a joiner, which was given the old addresses, and which this would give a vote. */
  static Optional<Step> readdress(PlanContext now, QuorumCheck check) {
    return check.quorum().membership().misaddressed().stream()
        .filter(id -> now.ledger().ids(MemberState::joins).isEmpty())
        .findFirst()
        .map(
            id ->
                Step.of(Reason.SWITCHING_TLS, "Changing the address of member %s.", id)
                    .doing(new Action.Readdress(id, check.quorum())))
        .map(check.toAdd()::orElse);
  }

  static Optional<Step> advance(PlanContext now, QuorumCheck check) {
    TlsPhase tlsPhase = now.ledger().tlsPhase();
    if (tlsPhase.equals(now.desired().tls().goal()) || !now.idle() || !allHaveMoved(now, check)) {
      return Optional.empty();
    }
    int next = tlsPhase.step() + direction(now);
    TlsPhase moved =
        next < TlsPhase.PLAIN.step() || next > TlsPhase.SECURE.step()
            ? now.desired().tls().goal()
            : new TlsPhase(next, tlsPhase.step());
    return check.toAdd().or(() -> Optional.of(move(now, moved)));
  }

  private static boolean allHaveMoved(PlanContext now, QuorumCheck check) {
    return now.safety().everyPodIsOnLevel(now.seen(), now.desired())
        && check.quorum().membership().misaddressed().isEmpty();
  }

  private static int direction(PlanContext now) {
    return now.desired().tls().on() ? 1 : -1;
  }

  private static Step move(PlanContext now, TlsPhase next) {
    boolean on = now.desired().tls().on();
    String news =
        next.step() == next.from()
            ? "TLS is " + (on ? "on." : "off.")
            : "Turning TLS %s: move %d of 5 %s the members."
                .formatted(
                    on ? "on" : "off",
                    on ? next.step() : 5 - next.step(),
                    next.changesLevel() ? "restarts" : "readdresses");
    return Step.of(Reason.SWITCHING_TLS, "%s", news).recording(now.ledger().withTlsPhase(next));
  }
}
