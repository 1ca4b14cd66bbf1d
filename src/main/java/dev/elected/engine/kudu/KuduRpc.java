package dev.elected.engine.kudu;

import com.google.protobuf.CodedInputStream;
import dev.elected.connect.Proto;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;

/**
 * Calls one Kudu server, in plain text. Kudu's Java client talks only to whichever master leads,
 * and has no consensus calls. Field numbers are those of {@code kudu/rpc/rpc_header.proto}.
 */
public final class KuduRpc implements AutoCloseable {
  private static final byte[] GREETING = {'h', 'r', 'p', 'c', 9, 0, 0};
  private static final int NEGOTIATION_CALL = -33;
  private static final int CONTEXT_CALL = -3;
  private static final int APPLICATION_FEATURE_FLAGS = 1;
  private static final int NEGOTIATE = 1;
  private static final int SASL_INITIATE = 2;
  private static final int LONGEST_REPLY = 4 << 20;

  private final InetSocketAddress server;
  private final String user;
  private Optional<Socket> connection = Optional.empty();
  private int calls;

  public KuduRpc(InetSocketAddress server, String user) {
    this.server = server;
    this.user = user;
  }

  /** Calls a method of a service such as {@code kudu.master.MasterService}. */
  public synchronized Proto call(String service, String method, Proto request, Duration deadline)
      throws IOException {
    try {
      Socket socket = connection.isPresent() ? connection.get() : open(deadline);
      socket.setSoTimeout((int) deadline.toMillis());
      Proto header =
          header(calls++)
              .with(6, Proto.EMPTY.with(1, service).with(2, method))
              .with(10, deadline.toMillis());
      return exchange(socket, header, request);
    } catch (IOException e) {
      // A late reply must not be taken for that of the next call.
      close();
      throw new IOException(method + " failed: " + e.getMessage(), e);
    }
  }

  private Socket open(Duration deadline) throws IOException {
    Socket socket = new Socket();
    connection = Optional.of(socket);
    calls = 0;
    socket.connect(server, (int) deadline.toMillis());
    socket.setSoTimeout((int) deadline.toMillis());
    socket.setTcpNoDelay(true);
    socket.getOutputStream().write(GREETING);
    Proto plain = Proto.EMPTY.with(4, Proto.EMPTY.with(2, "PLAIN"));
    exchange(
        socket,
        header(NEGOTIATION_CALL),
        plain.with(1, APPLICATION_FEATURE_FLAGS).with(2, NEGOTIATE));
    // The server takes any password, but there must be one.
    exchange(
        socket,
        header(NEGOTIATION_CALL),
        plain.with(2, SASL_INITIATE).with(3, "\0" + user + "\0none"));
    send(socket, header(CONTEXT_CALL), Proto.EMPTY);
    return socket;
  }

  private static Proto header(int call) {
    return Proto.EMPTY.with(3, call);
  }

  private static Proto exchange(Socket socket, Proto header, Proto request) throws IOException {
    send(socket, header, request);
    var in = new DataInputStream(socket.getInputStream());
    int length = in.readInt();
    if (length < 0 || length > LONGEST_REPLY) {
      throw new IOException("the reply is not Kudu's RPC");
    }
    byte[] frame = new byte[length];
    in.readFully(frame);
    CodedInputStream parts = CodedInputStream.newInstance(frame);
    boolean failed = Proto.parse(parts.readBytes()).number(2) != 0;
    Proto reply = Proto.parse(parts.readBytes());
    if (failed) {
      throw new IOException(reply.text(1));
    }
    return reply;
  }

  private static void send(Socket socket, Proto header, Proto body) throws IOException {
    var parts = new ByteArrayOutputStream();
    header.fields().writeDelimitedTo(parts);
    body.fields().writeDelimitedTo(parts);
    var frame = ByteBuffer.allocate(Integer.BYTES + parts.size());
    socket.getOutputStream().write(frame.putInt(parts.size()).put(parts.toByteArray()).array());
  }

  @Override
  public synchronized void close() {
    try {
      if (connection.isPresent()) {
        connection.get().close();
      }
    } catch (IOException alreadyBroken) {
      // Nothing is left to release.
    }
    connection = Optional.empty();
  }
}
