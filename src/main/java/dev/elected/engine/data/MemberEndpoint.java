package dev.elected.engine.data;

import dev.elected.connect.ClientTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How to reach one member, as its cluster's Secrets say.
 *
 * @param password empty if the cluster asks for none
 */
public record MemberEndpoint(String host, int port, Optional<ClientTls> tls, String password) {

  public static MemberEndpoint of(String host, Mounts mounts) throws IOException {
    URI endpoint =
        Stream.of(Files.readString(mounts.connection().resolve("endpoints")).strip().split(",", -1))
            .map(item -> URI.create(item.contains("://") ? item : "//" + item))
            .filter(item -> (item.getHost() + ".").startsWith(host + "."))
            .findFirst()
            .orElseThrow(
                () -> new IOException(host + " is no longer among the cluster's endpoints"));
    Optional<ClientTls> login = ClientTls.in(mounts.login());
    return new MemberEndpoint(
        host,
        endpoint.getPort(),
        login.isPresent()
            ? login
            : ClientTls.in(mounts.connection())
                .filter(unused -> !"http".equals(endpoint.getScheme())),
        mounts.password());
  }

  public InetSocketAddress address() {
    return new InetSocketAddress(host, port);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
