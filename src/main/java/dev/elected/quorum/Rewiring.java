package dev.elected.quorum;

import dev.elected.api.Reason;
import java.util.Optional;

/** Turns TLS on or off in a running cluster, one move of its {@link Wiring} at a time. */
final class Rewiring {
  private Rewiring() {}

  /** A move that is no longer wanted is turned round; it need not end first. */
  static Optional<Step> turnBack(Situation now) {
    Wiring wiring = now.ledger().wiring();
    boolean unwanted = wiring.from() - wiring.step() == direction(now);
    return unwanted && now.safety().noOtherChangeInFlight(now.ledger())
        ? Optional.of(move(now, wiring.reversed()))
        : Optional.empty();
  }

  /** Not beside a joiner, which was given the old addresses, and which this would give a vote. */
  static Optional<Step> readdress(Situation now, Gate gate) {
    return gate.quorum().membership().misaddressed().stream()
        .filter(id -> now.ledger().ids(Seat::joins).isEmpty())
        .findFirst()
        .map(
            id ->
                gate.toAdd()
                    .orElseGet(
                        () ->
                            Step.of(Reason.SWITCHING_TLS, "Changing the address of member %s.", id)
                                .doing(new Action.Readdress(id, gate.quorum()))));
  }

  static Optional<Step> advance(Situation now, Gate gate) {
    Wiring wiring = now.ledger().wiring();
    if (wiring.equals(now.wanted().tls().goal()) || !now.idle() || !allHaveMoved(now, gate)) {
      return Optional.empty();
    }
    int next = wiring.step() + direction(now);
    Wiring moved =
        next < Wiring.PLAIN.step() || next > Wiring.SECURE.step()
            ? now.wanted().tls().goal()
            : new Wiring(next, wiring.step());
    return gate.toAdd().or(() -> Optional.of(move(now, moved)));
  }

  private static boolean allHaveMoved(Situation now, Gate gate) {
    return now.safety().everyPodIsOnLevel(now.seen(), now.wanted())
        && gate.quorum().membership().misaddressed().isEmpty();
  }

  private static int direction(Situation now) {
    return now.wanted().tls().on() ? 1 : -1;
  }

  private static Step move(Situation now, Wiring next) {
    boolean on = now.wanted().tls().on();
    String news =
        next.step() == next.from()
            ? "TLS is " + (on ? "on." : "off.")
            : "Turning TLS %s: move %d of 5 %s the members."
                .formatted(
                    on ? "on" : "off",
                    on ? next.step() : 5 - next.step(),
                    next.changesLevel() ? "restarts" : "readdresses");
    return Step.of(Reason.SWITCHING_TLS, "%s", news).recording(now.ledger().with(next));
  }
}
