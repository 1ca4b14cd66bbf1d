package dev.elected.candidacy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Int32Value;
import com.google.protobuf.StringValue;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.elected.election.Ports;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbesAndHooksTest {
  private static final Duration AMPLE = Duration.ofSeconds(30);
  private static final HookCall.HookTarget SUBJECT =
      new HookCall.HookTarget("g", Fixtures.pod("a"), 3, 12);

  private final List<String> calls = new CopyOnWriteArrayList<>();
  private HttpServer server;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @CsvSource({"200, true", "302, true", "404, false", "500, false"})
  void anHttpProbeGoesByTheStatusAndFollowsNoRedirect(int status, boolean passes) {
    String endpoint =
        endpoint(
            exchange -> {
              exchange.getResponseHeaders().set("Location", "/elsewhere");
              exchange.sendResponseHeaders(status, -1);
            });
    assertThat(probe("probe: {httpGet: " + endpoint + "}", AMPLE).passed()).isEqualTo(passes);
    assertThat(calls).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"' 1.5e1 ', 15", "-2, -2", "NaN,", "1f,", "busy,"})
  void aLoadIsOneNumberOrUnknown(String body, Double load) {
    String endpoint =
        endpoint(
            exchange -> {
              exchange.sendResponseHeaders(200, 0);
              exchange.getResponseBody().write(body.getBytes(UTF_8));
            });
    assertThat(probe("load: {httpGet: " + endpoint + "}", AMPLE))
        .isEqualTo(new CallResult(CallResult.Outcome.PASSED, "", load));
  }

  @Test
  void aPodThatNeverAnswersIsSilentAndOneThatRefusesIsNot() throws IOException {
    server.createContext("/", exchange -> {});
    int open = server.getAddress().getPort();
    assertThat(
            probe(
                "probe: {httpGet: {path: /, scheme: HTTP, port: " + open + "}}",
                Duration.ofMillis(200)))
        .isEqualTo(CallResult.silent());
    assertThat(
            probe(
                    "load: {httpGet: {path: /, scheme: HTTP, port: " + open + "}}",
                    Duration.ofMillis(200))
                .outcome())
        .isEqualTo(CallResult.Outcome.LOAD_UNKNOWN);
    assertThat(probe("probe: {tcpSocket: {port: " + open + "}}", AMPLE).passed()).isTrue();
    assertThat(probe("probe: {tcpSocket: {port: " + Ports.free() + "}}", AMPLE).outcome())
        .isEqualTo(CallResult.Outcome.FAILED);
    assertThat(probe("probe: {tcpSocket: {port: web}}", AMPLE).detail()).contains("named web");
  }

  /** The wrapper types have the wire form of the health service's two messages. */
  @Test
  void aGrpcProbePassesOnlyWhileItsServiceIsServing() throws IOException {
    var check =
        MethodDescriptor.newBuilder(
                ProtoUtils.marshaller(StringValue.getDefaultInstance()),
                ProtoUtils.marshaller(Int32Value.getDefaultInstance()))
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("grpc.health.v1.Health/Check")
            .build();
    var health =
        ServerServiceDefinition.builder("grpc.health.v1.Health")
            .addMethod(
                check,
                ServerCalls.asyncUnaryCall(
                    (service, reply) -> {
                      reply.onNext(Int32Value.of(service.getValue().equals("up") ? 1 : 2));
                      reply.onCompleted();
                    }));
    Server grpc =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(health.build())
            .build()
            .start();
    try {
      assertThat(
              probe("probe: {grpc: {service: up, port: " + grpc.getPort() + "}}", AMPLE).passed())
          .isTrue();
      assertThat(probe("probe: {grpc: {port: " + grpc.getPort() + "}}", AMPLE).detail())
          .isEqualTo("not SERVING");
    } finally {
      grpc.shutdownNow();
    }
  }

  @Test
  void aHookCarriesTheTermAndIsAskedAgainAfter202() {
    var asked = new AtomicInteger();
    String endpoint =
        endpoint(
            exchange -> exchange.sendResponseHeaders(asked.getAndIncrement() == 0 ? 202 : 204, -1));
    assertThat(promote("httpPost: " + endpoint, Duration.ZERO).passed()).isTrue();
    assertThat(calls)
        .hasSize(2)
        .containsOnly("12 {\"group\":\"g\",\"podName\":\"a\",\"memberID\":3,\"term\":12}");
  }

  @Test
  void aResumedHookHasOnlyTheRestOfItsTime() {
    String endpoint = endpoint(exchange -> exchange.sendResponseHeaders(202, -1));
    assertThat(promote("httpPost: " + endpoint, Duration.ofMillis(599_500)).detail())
        .contains("timed out");
    assertThat(promote("exec: {command: [sleep, '600']}", Duration.ofMillis(599_900)).detail())
        .isEqualTo("timed out");
  }

  @Test
  void aCommandHookGetsTheTermAndItsWordsAsTheyAre() {
    String command = "[sh, -c, 'test \"$0\" = \"; x\" && exit $ELECTED_TERM', '; x']";
    assertThat(promote("exec: {command: " + command + "}", Duration.ZERO).detail())
        .isEqualTo("exit status 12");
  }

  private String endpoint(HttpHandler handler) {
    server.createContext(
        "/",
        exchange -> {
          calls.add(
              exchange.getRequestHeaders().getFirst("Elected-Term")
                  + " "
                  + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          handler.handle(exchange);
          exchange.close();
        });
    return "{path: /, scheme: HTTP, port: " + server.getAddress().getPort() + "}";
  }

  private static CallResult probe(String spec, Duration timeout) {
    return Probes.run(Fixtures.group("spec: {" + spec + "}").spec(), Fixtures.pod("a"), timeout);
  }

  private static CallResult promote(String hook, Duration spent) {
    return HookCall.promote(
            Fixtures.group("spec: {promote: {" + hook + "}}").spec().promote(),
            SUBJECT,
            spent,
            () -> {})
        .await();
  }
}
