package dev.elected.cluster.migration;

import static java.util.Objects.requireNonNull;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.Tls;
import dev.elected.cluster.model.Certificates;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.connect.ClientTls;
import dev.elected.connect.TlsProbe;
import dev.elected.connect.TlsProbe.Handshake;
import dev.elected.engine.MemberClient;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ports on which an old member serves clients, and checks that {@code spec.tls} would
 * serve the same clients. Each {@link Refusal} follows the pod's name.
 */
record SourcePorts(ClusterSnapshot snapshot, SourceObjects source, Optional<ClientTls> tls) {
  private static final Pattern FOR_CLIENTS =
      Pattern.compile("(?!.*(metric|peer|admin|quorum)).*(client|tls|ssl|secure).*");

  /** What each open client port speaks, a plain one first. */
  Map<Integer, TlsProbe> probeClientPorts(String address) throws IOException {
    Map<Integer, TlsProbe> open = new TreeMap<>();
    NavigableSet<Integer> declared = declared();
    for (int port : declared) {
      open.put(port, probe(address, port));
    }
    int usual = snapshot.engine().clientPort();
    try {
      if (!declared.contains(usual)) {
        open.put(usual, probe(address, usual));
      }
    } catch (IOException e) {
      if (declared.isEmpty() || !(e.getCause() instanceof ConnectException)) {
        throw e;
      }
    }
    open.forEach(this::checkClientPort);
    require(
        snapshot.spec().tls() == null || open.values().stream().anyMatch(SourcePorts::speaksTls),
        "takes no TLS from clients. Remove spec.tls, and add it once the migration is complete.");
    Map<Integer, TlsProbe> ordered = new LinkedHashMap<>();
    open.entrySet().stream()
        .sorted(Comparator.comparing(port -> speaksTls(port.getValue())))
        .forEach(port -> ordered.put(port.getKey(), port.getValue()));
    return ordered;
  }

  /** One of these that does not answer may be behind a policy, and yet have clients. */
  private NavigableSet<Integer> declared() {
    NavigableSet<Integer> ports = new TreeSet<>();
    source.containerPorts().stream()
        .filter(port -> isForClients(port.getName()))
        .forEach(port -> ports.add(port.getContainerPort()));
    source.services().stream()
        .flatMap(service -> service.getSpec().getPorts().stream())
        .filter(port -> isForClients(port.getName()))
        .forEach(port -> source.targetOf(port).ifPresent(ports::add));
    return ports;
  }

  private static boolean isForClients(@Nullable String name) {
    return name != null && FOR_CLIENTS.matcher(name).matches();
  }

  private void checkClientPort(int port, TlsProbe found) {
    Tls wanted = snapshot.spec().tls();
    if (!speaksTls(found)) {
      require(
          wanted == null || wanted.plaintext().equals("Allow"),
          "takes plaintext clients on port " + port + ". Set spec.tls.plaintext: Allow.");
      return;
    }
    requireTrusted(found, port, "clients");
    require(
        found.asksForCertificate() || requireNonNull(wanted).clientAuth().equals("None"),
        "asks its clients for no certificate. Set spec.tls.clientAuth: None.");
    List<String> given = Certificates.extraNamesIn(requireNonNull(wanted));
    List<String> missing =
        found.names().stream().filter(this::isKept).filter(name -> !covers(given, name)).toList();
    require(
        missing.isEmpty(),
        "has names in its certificate that clients may use. Add them to spec.tls.dnsNames: "
            + missing);
  }

  /** Whether it is a name of a Service that stays, or of a pod under it. */
  private boolean isKept(String name) {
    List<String> labels = List.of(name.split("\\.", 3));
    return source.services().stream().map(Inventory::nameOf).anyMatch(labels.get(0)::equals)
        || (labels.size() > 1
            && source.governing().map(Inventory::nameOf).equals(Optional.of(labels.get(1))));
  }

  private static boolean covers(List<String> given, String name) {
    return given.contains(name) || given.contains(name.replaceFirst("^[^.]+\\.", "*."));
  }

  /** Whether the old members speak TLS to each other. */
  boolean probePeerPort(String address, int port, Optional<Boolean> known) throws IOException {
    if (known.equals(Optional.of(false))) {
      return false;
    }
    TlsProbe found = probe(address, port);
    if (speaksTls(found)) {
      requireTrusted(found, port, "peers");
    }
    return speaksTls(found);
  }

  private TlsProbe probe(String address, int port) throws IOException {
    try {
      return TlsProbe.of(new InetSocketAddress(address, port), tls, MemberClient.OBSERVE_DEADLINE);
    } catch (IOException e) {
      throw new IOException("its port " + port + " does not answer (" + e.getMessage() + ")", e);
    }
  }

  private void requireTrusted(TlsProbe found, int port, String who) {
    require(
        found.outcome() == Handshake.TRUSTED,
        "speaks TLS on port %d, and its %s would not trust the new members. Name the CA that signed its certificate, with its key, in spec.tls.caSecretRef. Without that key, give the old cluster certificates from a CA that you have first."
            .formatted(port, who));
  }

  private static boolean speaksTls(TlsProbe found) {
    return found.outcome() != Handshake.PLAINTEXT;
  }

  /** A name that the certificate is valid for; empty for plaintext. */
  static String serverName(TlsProbe found, String podName) {
    require(
        !speaksTls(found) || !found.names().isEmpty(),
        "has a certificate with no DNS name. Give it one that names its Service.");
    return found.names().stream().findFirst().map(name -> name.replace("*", podName)).orElse("");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw Refusal.source(otherwise);
    }
  }
}
