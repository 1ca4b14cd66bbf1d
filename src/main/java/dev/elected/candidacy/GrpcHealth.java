package dev.elected.candidacy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.elected.api.group.GroupProbe;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;

/** The standard gRPC health check. Each of its messages has one field, so none is generated. */
final class GrpcHealth {
  private static final byte[] SERVING = {0x08, 0x01};
  private static final MethodDescriptor<byte[], byte[]> CHECK =
      MethodDescriptor.newBuilder(new Bytes(), new Bytes())
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("grpc.health.v1.Health/Check")
          .build();

  private GrpcHealth() {}

  static CallResult check(GroupPod pod, GroupProbe.Grpc probe, Duration timeout) {
    String service = requireNonNullElse(probe.service(), "");
    // Field 1 and its length, which the CRD keeps within one byte.
    byte[] request = ("\n" + (char) service.length() + service).getBytes(US_ASCII);
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(pod.at(probe.port()))
            .usePlaintext()
            .maxInboundMessageSize(1024)
            .build();
    try {
      var options = CallOptions.DEFAULT.withDeadlineAfter(timeout.toNanos(), NANOSECONDS);
      byte[] reply = ClientCalls.blockingUnaryCall(channel, CHECK, options, request);
      return Arrays.equals(reply, SERVING) ? CallResult.PASSED : CallResult.failed("not SERVING");
    } catch (StatusRuntimeException e) {
      if (e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED) {
        return CallResult.silent();
      }
      return e.getCause() instanceof IOException cause
          ? Probes.failure(cause)
          : CallResult.failed("gRPC status " + e.getStatus().getCode());
    } finally {
      channel.shutdownNow();
    }
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] message) {
      return new ByteArrayInputStream(message);
    }

    @Override
    public byte[] parse(InputStream message) {
      try {
        return message.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
