package dev.elected.certificates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TrustDomainTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Duration LIFE = Duration.ofDays(90);
  private static final CertificateRequest OWN = request(Optional.empty(), "a.svc");

  private static CertificateRequest request(Optional<CertifiedKey> given, String... names) {
    return new CertificateRequest(List.of(names), LIFE, LIFE.multipliedBy(2), given);
  }

  private static Optional<CertifiedKey> usersCa(int days) {
    return Optional.of(Signing.authority(START, START.plus(Duration.ofDays(days))));
  }

  @Test
  void everyStateWorksWithTheNextThroughRenewalsOfCertificatesAndCas() throws Exception {
    TrustDomain domain = TrustDomain.found(OWN, START);
    Set<String> issuers = new HashSet<>();
    int rollouts = 0;
    for (int day = 1; day <= 600; day++) {
      Instant now = START.plus(Duration.ofDays(day));
      TrustDomain next = domain.next(OWN, true, now);
      if (!next.equals(domain)) {
        rollouts++;
        assertThat(trusts(domain, next, now) && trusts(next, domain, now))
            .as("day %d", day)
            .isTrue();
      }
      assertThat(next.expiresAt())
          .isGreaterThanOrEqualTo(now.plus(Duration.ofDays(30)).getEpochSecond());
      issuers.add(next.issuer().chain());
      domain = next;
    }
    assertThat(rollouts).isEqualTo(10);
    assertThat(issuers).hasSizeGreaterThan(4);
  }

  @Test
  void aNewCaSignsOnlyOnceEveryMemberTrustsItAndClientsHaveHadAnHour() throws Exception {
    TrustDomain old = TrustDomain.found(request(usersCa(999), "a.svc"), START);
    CertificateRequest changed = request(usersCa(999), "a.svc");
    TrustDomain announced = old.next(changed, true, START);
    Instant later = START.plus(Duration.ofHours(1));

    assertThat(announced.server()).isEqualTo(old.server());
    assertThat(announced.next(changed, true, later.minusSeconds(1))).isEqualTo(announced);
    assertThat(announced.next(changed, false, later)).isEqualTo(announced);
    TrustDomain switched = announced.next(changed, true, later);
    assertThat(
            List.of(
                trusts(announced, switched, later),
                trusts(switched, announced, later),
                trusts(old, switched, later)))
        .containsExactly(true, true, false);
    assertThat(switched.issuer().key()).as("a user's key is never copied").isEmpty();
  }

  @Test
  void aCaThatIsTakenBackIsTrustedNoLonger() {
    TrustDomain own = TrustDomain.found(OWN, START);
    assertThat(own.next(request(usersCa(999), "a.svc"), true, START).next(OWN, true, START).stamp())
        .isEqualTo(own.stamp());
  }

  @Test
  void aNewMembersNameRestartsNobody() {
    TrustDomain before = TrustDomain.found(OWN, START);
    TrustDomain after =
        before.next(request(Optional.empty(), "a.svc", "b.svc"), true, START.plusSeconds(9));
    assertThat(after.server()).isNotEqualTo(before.server());
    assertThat(after.stamp()).isEqualTo(before.stamp());
    assertThat(after.server().expiry()).isEqualTo(before.server().expiry());
  }

  @Test
  void restartsNobodyInVainNearTheEndOfAUsersCa() {
    CertificateRequest ending = request(usersCa(30), "a.svc");
    TrustDomain domain = TrustDomain.found(ending, START);
    assertThat(domain.next(ending, true, START.plus(Duration.ofDays(29)))).isEqualTo(domain);
  }

  @Test
  void startsAfreshAfterSleepingPastEveryExpiry() throws Exception {
    Instant late = START.plus(Duration.ofDays(999));
    TrustDomain woken = TrustDomain.found(OWN, START).next(OWN, false, late);
    assertThat(trusts(woken, woken, late)).isTrue();
  }

  @Test
  void namesWhatIsWrongWithAUsersCa() {
    CertifiedKey ca = usersCa(9).orElseThrow();
    CertifiedKey leaf = TrustDomain.found(OWN, START).client();
    Map.of(
            new CertifiedKey("", ""),
            "no certificate",
            new CertifiedKey("-----BEGIN CERTIFICATE-----\n!\n", ""),
            "damaged",
            leaf,
            "not a CA's",
            ca.withoutKey(),
            "no unencrypted key",
            new CertifiedKey(ca.chain(), leaf.key()),
            "not the key of",
            Signing.authority(START, START),
            "expired")
        .forEach(
            (pair, cause) ->
                assertThatThrownBy(
                        () ->
                            Signing.given(
                                Map.of("tls.crt", pair.chain(), "tls.key", pair.key()), START))
                    .hasMessageContaining(cause));
  }

  private static boolean trusts(TrustDomain verifier, TrustDomain holder, Instant now)
      throws GeneralSecurityException {
    var factory = CertificateFactory.getInstance("X.509");
    var parameters =
        new PKIXParameters(
            factory.generateCertificates(bytes(verifier.trustedByServers())).stream()
                .map(one -> new TrustAnchor((X509Certificate) one, null))
                .collect(Collectors.toSet()));
    parameters.setRevocationEnabled(false);
    parameters.setDate(Date.from(now));
    try {
      CertPathValidator.getInstance("PKIX")
          .validate(
              factory.generateCertPath(
                  List.of(factory.generateCertificate(bytes(holder.server().chain())))),
              parameters);
      return true;
    } catch (CertPathValidatorException e) {
      return false;
    }
  }

  private static InputStream bytes(String pem) {
    return new ByteArrayInputStream(pem.getBytes(UTF_8));
  }

  @Test
  void renewsDuringAPauseWithNoChangeOfWhomAnyoneTrusts() throws Exception {
    TrustDomain old = TrustDomain.found(OWN, START);
    Instant due = START.plus(Duration.ofDays(60));

    TrustDomain renewed = old.renewed(OWN, due);

    assertThat(old.renewed(OWN, due.minusSeconds(1))).isEqualTo(old);
    assertThat(renewed.expiresAt()).isEqualTo(due.plus(LIFE).getEpochSecond());
    assertThat(renewed.trustedByServers()).isEqualTo(old.trustedByServers());
    assertThat(trusts(old, renewed, due)).isTrue();
  }
}
