package dev.elected.kube;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The DNS domain of the Kubernetes cluster, such as cluster.local. */
public final class ClusterDomain {
  private static final Pattern SEARCHED =
      Pattern.compile("(?m)^search\\s+\\S+?\\.svc\\.([-.a-zA-Z0-9]*[a-zA-Z0-9])");

  private ClusterDomain() {}

  /** Empty if it is not known. The kubelet starts a pod's search path with NAMESPACE.svc.DOMAIN. */
  public static String of(OperatorConfig config) {
    try {
      return config.clusterDomain().isPresent()
          ? config.clusterDomain().get().replaceAll("^\\.|\\.$", "").toLowerCase(Locale.ROOT)
          : in(Files.readString(Path.of("/etc/resolv.conf")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String in(String resolverConfig) {
    Matcher search = SEARCHED.matcher(resolverConfig);
    return search.find() ? search.group(1).toLowerCase(Locale.ROOT) : "";
  }
}
