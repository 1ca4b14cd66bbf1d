package dev.elected.engine.etcd;

import dev.elected.connect.MetricsText;
import dev.elected.connect.WebPage;
import dev.elected.engine.Release;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;

/** What only a member's metrics tell. */
record EtcdMetrics(InetSocketAddress address) {
  private static final Duration DEADLINE = Duration.ofMillis(500);
  private static final String PEER_BYTES = "etcd_network_peer_received_bytes_total";
  private static final Pattern CLUSTER_VERSION =
      Pattern.compile("etcd_cluster_version\\{cluster_version=\"(\\d+\\.\\d+)[^}]*} 1");

  /** A transfer that stands still for five seconds ends, and counts as a failure. */
  Optional<String> copyInFlight() throws IOException {
    String page = page();
    return MetricsText.sum(page, "etcd_network_snapshot_send_inflights_total") > 0
        ? Optional.of("after " + MetricsText.sum(page, "etcd_network_snapshot_send_failures"))
        : Optional.empty();
  }

  /**
   * The metrics port answers long before the client port does. A snapshot counts only once it is
   * whole.
   */
  long bytesReceived() throws IOException {
    return MetricsText.sum(page(), PEER_BYTES);
  }

  /** Only later releases count all that the pod receives, and so a snapshot as it arrives. */
  long bytesCopied() throws IOException {
    String page = page();
    return Math.max(
        MetricsText.sum(page, PEER_BYTES),
        MetricsText.sum(page, "process_network_receive_bytes_total"));
  }

  Optional<Release> dataRelease() throws IOException {
    return CLUSTER_VERSION
        .matcher(page())
        .results()
        .flatMap(found -> Release.parse(found.group(1) + ".0").stream())
        .max(Comparator.naturalOrder());
  }

  private String page() throws IOException {
    return WebPage.get(address, "/metrics", DEADLINE);
  }
}
