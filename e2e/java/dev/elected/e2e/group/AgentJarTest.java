package dev.elected.e2e.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.group.GroupProbe;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.Probes;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Settings;
import dev.elected.support.Json;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The agent's jar is cut down to what it can reach, and a class that is loaded by name may be
 * missed.
 */
@EndToEnd
class AgentJarTest {
  /** Only a whole call gets the server's own answer that it has no health service. */
  @Test
  void makesAGrpcProbe() throws Exception {
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .build()
            .start();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    URL[] jar = {Path.of("target/agent.jar").toUri().toURL()};
    // It stays open, since Netty's threads load classes as they end.
    var agent = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
    try {
      Thread.currentThread().setContextClassLoader(agent);
      Object podJson = call(agent, Json.class, "parse", "{\"status\": {\"podIP\": \"127.0.0.1\"}}");
      Object probeJson =
          call(agent, Json.class, "parse", "{\"grpc\": {\"port\": " + server.getPort() + "}}");
      Object pod = call(agent, GroupPod.class, "from", podJson, "group");
      Object probe =
          call(
              agent, Json.class, "convert", probeJson, agent.loadClass(GroupProbe.class.getName()));

      assertThat(call(agent, Probes.class, "probe", probe, Map.of(), pod, Settings.PATIENCE))
          .asString()
          .contains("UNIMPLEMENTED");
    } finally {
      Thread.currentThread().setContextClassLoader(before);
      server.shutdownNow();
    }
  }

  private static Object call(ClassLoader loader, Class<?> type, String method, Object... arguments)
      throws ReflectiveOperationException {
    return Stream.of(loader.loadClass(type.getName()).getMethods())
        .filter(one -> one.getName().equals(method))
        .findAny()
        .orElseThrow()
        .invoke(null, arguments);
  }
}
