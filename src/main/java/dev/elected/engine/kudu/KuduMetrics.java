package dev.elected.engine.kudu;

import dev.elected.connect.WebPage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The gauges that a Kudu server shows on its web port, and over no RPC. */
public final class KuduMetrics {

  private KuduMetrics() {}

  /** A gauge that the server has only one of, as a master has of each tablet gauge. */
  public static long gauge(InetSocketAddress server, String name, Duration deadline)
      throws IOException {
    String page =
        WebPage.get(server, "/metrics", "compact=1&level=debug&metrics=" + name, deadline);
    Matcher gauge =
        Pattern.compile("\"" + Pattern.quote(name) + "\",\"value\":(\\d{1,18})").matcher(page);
    if (!gauge.find()) {
      throw new IOException("the server has no gauge " + name);
    }
    return Long.parseLong(gauge.group(1));
  }
}
