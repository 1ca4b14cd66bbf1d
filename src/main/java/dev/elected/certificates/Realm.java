package dev.elected.certificates;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Those who trust each other under one CA. Each state works with the one before and the one after,
 * since a CA is trusted a whole rollout before it signs, and until the renewal after its last.
 *
 * @param previous the CA that signed the certificates before these
 * @param upcoming the CA that is to sign next, since {@code announcedAt}
 */
public record Realm(
    Optional<Pair> previous,
    Pair issuer,
    Optional<Pair> upcoming,
    long announcedAt,
    long issuedAt,
    long expiresAt,
    List<String> names,
    Pair server,
    Pair client) {

  /** How long clients have to learn of a CA that a person chose. */
  private static final Duration NOTICE = Duration.ofHours(1);

  public static Realm found(Order order, Instant now) {
    return issue(
        Optional.empty(), order.given().orElseGet(() -> newAuthority(order, now)), order, now);
  }

  /** The same realm while nothing is due. {@code rolledOut}: every member has this state. */
  public Realm next(Order order, boolean rolledOut, Instant now) {
    Pair wanted =
        order.given().or(() -> ownAuthority(now)).orElseGet(() -> newAuthority(order, now));
    boolean same = wanted.chain().equals(issuer.chain());
    if (now.getEpochSecond() >= expiresAt) {
      return issue(Optional.of(issuer), wanted, order, now);
    }
    Optional<Pair> toCome = Optional.of(kept(wanted, order)).filter(unused -> !same);
    if (!toCome.equals(upcoming)) {
      return new Realm(
          previous,
          issuer,
          toCome,
          now.getEpochSecond(),
          issuedAt,
          expiresAt,
          names,
          server,
          client);
    }
    boolean due = isDue(order, now);
    boolean chosen = order.given().isPresent() || issuer.key().isEmpty();
    boolean noticed = chosen && now.getEpochSecond() >= announcedAt + NOTICE.toSeconds();
    if (same ? due && canGain(wanted, order) : rolledOut && (due || noticed)) {
      return issue(Optional.of(issuer), wanted, order, now);
    }
    Pair signer = same ? wanted : issuer;
    return names.equals(order.names()) || signer.key().isEmpty()
        ? this
        : named(order.names(), signer, now);
  }

  /** New certificates from the same CA once they are due, which needs no member to restart. */
  public Realm renewed(Order order, Instant now) {
    Pair signer =
        order.given().filter(given -> given.chain().equals(issuer.chain())).orElse(issuer);
    if (signer.key().isEmpty() || !isDue(order, now) || !canGain(signer, order)) {
      return this;
    }
    Instant expiry = Collections.min(List.of(now.plus(order.lifetime()), signer.expiry()));
    return new Realm(
        previous,
        issuer,
        upcoming,
        announcedAt,
        now.getEpochSecond(),
        expiry.getEpochSecond(),
        names,
        Signing.leaf(signer, "server", names, now, expiry),
        Signing.leaf(signer, "client", List.of(), now, expiry));
  }

  private boolean isDue(Order order, Instant now) {
    long life = Math.min(expiresAt - issuedAt, order.lifetime().toSeconds());
    return now.getEpochSecond() >= issuedAt + life * 2 / 3;
  }

  /**
   * No certificate outlasts its CA, so near the end of a user's a renewal would only restart
   * members.
   */
  private boolean canGain(Pair signer, Order order) {
    return expiresAt < signer.expiry().getEpochSecond()
        || expiresAt - issuedAt > order.lifetime().toSeconds();
  }

  private Optional<Pair> ownAuthority(Instant now) {
    return Stream.concat(upcoming.stream(), Stream.of(issuer))
        .filter(authority -> !authority.key().isEmpty() && authority.expiry().isAfter(now))
        .findFirst();
  }

  /** It ends when the old one does, so that members which keep that are renewed in time. */
  private Realm named(List<String> next, Pair signer, Instant now) {
    Pair renamed = Signing.leaf(signer, "server", next, now, Instant.ofEpochSecond(expiresAt));
    return new Realm(
        previous, issuer, upcoming, announcedAt, issuedAt, expiresAt, next, renamed, client);
  }

  private static Realm issue(Optional<Pair> before, Pair signer, Order order, Instant now) {
    Instant expiry = Collections.min(List.of(now.plus(order.lifetime()), signer.expiry()));
    // Our own CA is followed at the last renewal before two thirds of its life.
    Instant nextRenewal = now.plus(order.lifetime().multipliedBy(2).dividedBy(3));
    boolean ageing =
        order.given().isEmpty()
            && !signer.expiry().minus(order.authorityLifetime().dividedBy(3)).isAfter(nextRenewal);
    return new Realm(
        before.filter(old -> !old.chain().equals(signer.chain())).map(Pair::withoutKey),
        kept(signer, order),
        ageing ? Optional.of(newAuthority(order, now)) : Optional.empty(),
        now.getEpochSecond(),
        now.getEpochSecond(),
        expiry.getEpochSecond(),
        order.names(),
        Signing.leaf(signer, "server", order.names(), now, expiry),
        Signing.leaf(signer, "client", List.of(), now, expiry));
  }

  private static Pair kept(Pair authority, Order order) {
    return order.given().isPresent() ? authority.withoutKey() : authority;
  }

  private static Pair newAuthority(Order order, Instant now) {
    return Signing.authority(now, now.plus(order.authorityLifetime()));
  }

  /** The CAs alone: a root above a user's would let in whatever its other CAs sign. */
  public String trustedByServers() {
    return authorities().map(Pair::certificate).collect(Collectors.joining());
  }

  /** With their roots, without which OpenSSL trusts none. */
  public String trustedByClients() {
    return authorities().map(Pair::chain).collect(Collectors.joining());
  }

  private Stream<Pair> authorities() {
    return Stream.of(previous, Optional.of(issuer), upcoming).flatMap(Optional::stream);
  }

  /** Differs whenever running members must restart. A name for a new member does not count. */
  public List<Object> stamp() {
    return List.of(trustedByClients(), client.chain());
  }
}
