package dev.elected.engine.zookeeper.data;

import dev.elected.connect.ClientTls;
import dev.elected.engine.data.MemberEndpoint;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SyncRequest;

/**
 * A session on a single connection. A server drops its connections when it leaves the quorum, so
 * while this one lasts, no leader has replaced or cut its files. ZooKeeper's own client would
 * reconnect and hide that.
 */
final class PinnedSession implements AutoCloseable {

  private static final int TIMEOUT_MILLIS = 20_000;
  private static final int LONGEST_REPLY = 1024;

  private final Socket socket;

  private PinnedSession(Socket socket) {
    this.socket = socket;
  }

  static PinnedSession open(MemberEndpoint member) throws IOException {
    Socket socket = new Socket();
    try {
      socket.connect(member.address(), TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      var session =
          new PinnedSession(
              member.tls().isEmpty()
                  ? socket
                  : ClientTls.over(socket, member.tls().get().context(), member.host()));
      session.ask(new ConnectRequest(0, 0, TIMEOUT_MILLIS, 0, new byte[16], false));
      return session;
    } catch (IOException e) {
      socket.close();
      throw new IOException(member.host() + " does not serve: " + e, e);
    }
  }

  /** The zxid that the server has applied, once it has all that the leader had committed. */
  long sync() throws IOException {
    var reply = new ReplyHeader();
    reply.deserialize(ask(new RequestHeader(1, ZooDefs.OpCode.sync), new SyncRequest("/")), "");
    if (reply.getErr() != 0) {
      throw new IOException("ZooKeeper answered a sync with error " + reply.getErr());
    }
    return reply.getZxid();
  }

  private BinaryInputArchive ask(org.apache.jute.Record... parts) throws IOException {
    var request = new ByteArrayOutputStream();
    for (var part : parts) {
      part.serialize(BinaryOutputArchive.getArchive(request), "");
    }
    socket
        .getOutputStream()
        .write(
            ByteBuffer.allocate(4 + request.size())
                .putInt(request.size())
                .put(request.toByteArray())
                .array());
    var in = new DataInputStream(socket.getInputStream());
    int length = in.readInt();
    if (length < 0 || length > LONGEST_REPLY) {
      throw new IOException("the answer is not ZooKeeper's");
    }
    return BinaryInputArchive.getArchive(new ByteArrayInputStream(in.readNBytes(length)));
  }

  @Override
  public void close() {
    try (socket) {
      ask(new RequestHeader(2, ZooDefs.OpCode.closeSession));
    } catch (IOException closedFirst) {
      // The server may hang up before its reply is out, and ends a silent session by itself.
    }
  }
}
