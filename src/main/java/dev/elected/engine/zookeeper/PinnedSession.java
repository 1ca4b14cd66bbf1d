package dev.elected.engine.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.connect.ClientTls;
import dev.elected.support.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.proto.AuthPacket;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.GetChildrenRequest;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetSASLRequest;
import org.apache.zookeeper.proto.ReconfigRequest;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SyncRequest;
import org.jspecify.annotations.Nullable;

/**
 * A session on a single connection. ZooKeeper's own client would reconnect, and hide that the
 * server has left the quorum meanwhile; and it checks a certificate only against the address that
 * it dials.
 */
public final class PinnedSession implements AutoCloseable {
  private static final int SESSION_MILLIS = 20_000;
  private static final int LONGEST_REPLY = 1 << 20;
  private static final int LOGIN_XID = -4;

  private final Socket socket;
  private int requests;
  private long id;

  private PinnedSession(Socket socket) {
    this.socket = socket;
  }

  /** With TLS, to a server whose certificate has that name. Each call has the deadline. */
  public static PinnedSession open(
      InetSocketAddress server, Optional<SSLContext> tls, String name, Duration deadline)
      throws IOException {
    var session = new PinnedSession(connect(server, tls, name, deadline));
    try {
      BinaryInputArchive reply =
          session.ask(new ConnectRequest(0, 0, SESSION_MILLIS, 0, new byte[16], false));
      reply.readInt("protocolVersion");
      reply.readInt("timeOut");
      session.id = reply.readLong("sessionId");
      return session;
    } catch (IOException e) {
      session.socket.close();
      throw new IOException(name + " does not serve: " + e, e);
    }
  }

  static Socket connect(
      InetSocketAddress server, Optional<SSLContext> tls, String name, Duration deadline)
      throws IOException {
    Socket socket = new Socket();
    try {
      socket.connect(server, (int) deadline.toMillis());
      socket.setSoTimeout((int) deadline.toMillis());
      socket.setTcpNoDelay(true);
      return tls.isPresent() ? ClientTls.over(socket, tls.get(), name) : socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** The zxid that the server has applied, once it has all that the leader had committed. */
  public long sync() throws IOException {
    return call(++requests, ZooDefs.OpCode.sync, new SyncRequest("/"));
  }

  /** Logs in, or else ends the session. */
  PinnedSession as(String user, String password) throws IOException {
    try {
      call(
          LOGIN_XID,
          ZooDefs.OpCode.auth,
          new AuthPacket(0, "digest", (user + ":" + password).getBytes(UTF_8)));
      return this;
    } catch (IOException e) {
      Threads.CALLS.execute(this::close);
      throw e;
    }
  }

  /** A session's ID begins with that of the server that opened it. */
  String serverId() {
    return Long.toString(id >>> 56);
  }

  String readConfig() throws IOException {
    return new String(data(ZooDefs.CONFIG_NODE).orElse(new byte[0]), UTF_8);
  }

  /** Why the server turns down a request that is made to fail. */
  Code refusalOf(int type, org.apache.jute.Record request) throws IOException {
    var header = new ReplyHeader();
    header.deserialize(ask(new RequestHeader(++requests, type), request), "");
    return Code.get(header.getErr());
  }

  /** A server that speaks SASL answers an empty token with a challenge. Ask this last. */
  boolean offersSasl() throws IOException {
    var reply = unless(Code.AUTHFAILED, ZooDefs.OpCode.sasl, new GetSASLRequest(new byte[0]));
    return reply.isPresent() && reply.get().readBuffer("") != null;
  }

  void reconfigure(@Nullable String leaving, @Nullable String members, long version)
      throws IOException {
    call(++requests, ZooDefs.OpCode.reconfig, new ReconfigRequest(null, leaving, members, version));
  }

  boolean exists(String path) throws IOException {
    return unless(Code.NONODE, ZooDefs.OpCode.exists, new ExistsRequest(path, false)).isPresent();
  }

  /** Empty if there is no such znode. */
  Optional<byte[]> data(String path) throws IOException {
    var reply = unless(Code.NONODE, ZooDefs.OpCode.getData, new GetDataRequest(path, false));
    return reply.isEmpty() ? Optional.empty() : Optional.ofNullable(reply.get().readBuffer(""));
  }

  /** None if there is no such znode. */
  List<String> children(String path) throws IOException {
    var reply =
        unless(Code.NONODE, ZooDefs.OpCode.getChildren, new GetChildrenRequest(path, false));
    var response = new GetChildrenResponse(List.of());
    if (reply.isPresent()) {
      response.deserialize(reply.get(), "");
    }
    return response.getChildren();
  }

  /** Returns false if it is there already. */
  boolean create(String path, byte[] data, List<ACL> acl) throws IOException {
    return unless(Code.NODEEXISTS, ZooDefs.OpCode.create, new CreateRequest(path, data, acl, 0))
        .isPresent();
  }

  void setData(String path, byte[] data) throws IOException {
    call(++requests, ZooDefs.OpCode.setData, new SetDataRequest(path, data, -1));
  }

  /** The body of the reply; or nothing, if the server gives that answer. */
  private Optional<BinaryInputArchive> unless(
      Code expected, int type, org.apache.jute.Record request) throws IOException {
    BinaryInputArchive reply = ask(new RequestHeader(++requests, type), request);
    return Optional.of(header(reply, expected))
        .filter(header -> header.getErr() == 0)
        .map(unused -> reply);
  }

  private long call(int xid, int type, org.apache.jute.Record request) throws IOException {
    return header(ask(new RequestHeader(xid, type), request), Code.OK).getZxid();
  }

  /** A refusal has a {@link KeeperException} as its cause. */
  private static ReplyHeader header(BinaryInputArchive reply, Code expected) throws IOException {
    var header = new ReplyHeader();
    header.deserialize(reply, "");
    Code code = Code.get(header.getErr());
    if (code != Code.OK && code != expected) {
      throw new IOException("ZooKeeper answered " + code, KeeperException.create(code));
    }
    return header;
  }

  private BinaryInputArchive ask(org.apache.jute.Record... parts) throws IOException {
    var request = new ByteArrayOutputStream();
    for (var part : parts) {
      part.serialize(BinaryOutputArchive.getArchive(request), "");
    }
    var frame = ByteBuffer.allocate(4 + request.size()).putInt(request.size());
    socket.getOutputStream().write(frame.put(request.toByteArray()).array());
    var in = new DataInputStream(socket.getInputStream());
    try {
      int length = in.readInt();
      if (length < 0 || length > LONGEST_REPLY) {
        throw new IOException("the answer is not ZooKeeper's");
      }
      return BinaryInputArchive.getArchive(new ByteArrayInputStream(in.readNBytes(length)));
    } catch (EOFException e) {
      throw new IOException("ZooKeeper closed the connection", e);
    }
  }

  @Override
  public void close() {
    try (socket) {
      ask(new RequestHeader(++requests, ZooDefs.OpCode.closeSession));
    } catch (IOException closedFirst) {
      // The server may hang up before its reply is out, and ends a silent session by itself.
    }
  }
}
