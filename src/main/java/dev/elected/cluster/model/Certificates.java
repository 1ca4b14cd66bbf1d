package dev.elected.cluster.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.Tls;
import dev.elected.certificates.CertificateRequest;
import dev.elected.certificates.CertifiedKey;
import dev.elected.certificates.TrustDomain;
import dev.elected.connect.ClientTls;
import dev.elected.engine.ClusterAddresses;
import dev.elected.kube.Secrets;
import dev.elected.quorum.member.MemberRange;
import dev.elected.support.CanonicalJson;
import dev.elected.support.StoredFormat;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A cluster's certificates, as its Secret stores them. Members have a CA of their own among
 * themselves, which signs for no client, because a peer's address never matches its certificate.
 *
 * @param extraNames those from the spec that the servers' certificate has
 */
public record Certificates(
    int format, TrustDomain clients, TrustDomain peers, List<String> extraNames) {
  static final StoredFormat<Certificates> FORMAT =
      new StoredFormat<>(Certificates.class, List.of());
  public static final List<String> MOUNTED =
      Stream.of("server", "peer")
          .flatMap(
              side -> Stream.of(".crt", ".key", ".pem", "-ca.crt", "-ca.jks").map(side::concat))
          .toList();

  private static final String STATE = "state.json";

  /** So that growing seldom needs a new certificate. */
  private static final int NAMED_IN_ADVANCE = 9;

  private static final Pattern DNS_NAME =
      Pattern.compile(
          "(\\*\\.)?[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?){0,20}");

  public static Certificates in(Secret secret) {
    return FORMAT.read(
        Secrets.text(secret).getOrDefault(STATE, "{}"),
        CanonicalJson.MAPPER,
        cause -> Refusal.format("Secret " + Inventory.nameOf(secret) + " " + cause));
  }

  /**
   * What the spec calls for now.
   *
   * @param givenForPeers the CA that the old members of a migration trust among themselves
   * @param domain that of the Kubernetes cluster; empty if it is not known
   * @param members the IDs that are in use or wanted
   */
  public static Certificates after(
      Optional<Certificates> last,
      Tls tls,
      Optional<CertifiedKey> given,
      Optional<CertifiedKey> givenForPeers,
      ClusterAddresses addresses,
      String domain,
      MemberRange members,
      boolean rolledOut,
      Instant now) {
    List<String> extra = extraNamesIn(tls);
    List<String> hosts =
        members.spanning(MemberRange.upTo(members.first(), NAMED_IN_ADVANCE).ids()).ids().stream()
            .map(addresses::host)
            .toList();
    List<String> names = new ArrayList<>();
    for (String service : List.of(addresses.name(), addresses.name() + "-leader")) {
      String qualified = service + "." + addresses.namespace();
      names.addAll(List.of(service, qualified, qualified + ".svc"));
    }
    names.addAll(hosts);
    List<String> full =
        names.stream()
            .filter(name -> name.endsWith(".svc") && !domain.isEmpty())
            .map(name -> name + "." + domain)
            .toList();
    Stream.of(full, List.of("localhost"), extra).forEach(names::addAll);
    Duration life = Duration.ofSeconds(tls.certificateLifetimeSeconds());
    Duration authorityLife = Duration.ofSeconds(tls.caLifetimeSeconds());
    var forClients = new CertificateRequest(names, life, authorityLife, given);
    var forPeers = new CertificateRequest(hosts, life, authorityLife, givenForPeers);
    TrustDomain clients =
        last.map(old -> old.clients.next(forClients, rolledOut, now))
            .orElseGet(() -> TrustDomain.found(forClients, now));
    return new Certificates(
        FORMAT.version(),
        clients,
        last.map(old -> old.peers.next(forPeers, rolledOut, now))
            .orElseGet(() -> TrustDomain.found(forPeers, now)),
        extra.stream().filter(clients.names()::contains).toList());
  }

  /** With the same CAs and names, so that running members take them up as they are. */
  public Certificates renewed(Tls tls, Optional<CertifiedKey> given, Instant now) {
    Duration life = Duration.ofSeconds(tls.certificateLifetimeSeconds());
    Duration authorityLife = Duration.ofSeconds(tls.caLifetimeSeconds());
    return new Certificates(
        FORMAT.version(),
        clients.renewed(new CertificateRequest(clients.names(), life, authorityLife, given), now),
        peers.renewed(
            new CertificateRequest(peers.names(), life, authorityLife, Optional.empty()), now),
        extraNames);
  }

  /** Throws a {@link Refusal} for one that is no DNS name. */
  public static List<String> extraNamesIn(Tls tls) {
    return requireNonNullElse(tls.dnsNames(), List.<String>of()).stream()
        .map(Certificates::dnsName)
        .toList();
  }

  private static String dnsName(String given) {
    String name = given.toLowerCase(Locale.ROOT);
    if (name.length() > 253 || !DNS_NAME.matcher(name).matches()) {
      throw Refusal.invalid("spec.tls.dnsNames has \"" + given + "\", which is no DNS name.");
    }
    return name;
  }

  /** Part of a revision, so that new certificates reach the members through a rollout. */
  public String stamp() {
    return CanonicalJson.tag(10, clients.stamp(), peers.stamp(), extraNames);
  }

  long expiresAt() {
    return Math.min(clients.expiresAt(), peers.expiresAt());
  }

  /** The keys of the connection Secret, under cert-manager's names. */
  Map<String, String> forClients() {
    return forClients(clients);
  }

  public static Map<String, String> forClients(TrustDomain clients) {
    Map<String, String> entries = new TreeMap<>(clients.client().entries());
    entries.put("ca.crt", clients.trustedByClients());
    return entries;
  }

  public Secret secret(ObjectMeta meta) {
    Secret secret = Secrets.of(meta, Map.of(STATE, CanonicalJson.write(this)));
    addFiles(secret.getData(), "server", clients);
    addFiles(secret.getData(), "peer", peers);
    return secret;
  }

  private static void addFiles(Map<String, String> data, String side, TrustDomain domain) {
    CertifiedKey own = domain.server();
    Map.of(
            ".crt",
            own.chain().getBytes(UTF_8),
            ".key",
            own.key().getBytes(UTF_8),
            ".pem",
            (own.key() + own.chain()).getBytes(UTF_8),
            "-ca.crt",
            domain.trustedByServers().getBytes(UTF_8),
            "-ca.jks",
            ClientTls.javaTrustStore(domain.trustedByServers()))
        .forEach(
            (suffix, bytes) -> data.put(side + suffix, Base64.getEncoder().encodeToString(bytes)));
  }
}
