package dev.elected.e2e.user;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.AuthPacket;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.RequestHeader;

/** Opens a session as ZooKeeper's own client does, with the login right behind the request. */
final class PipelinedLogin {
  private static final int LOGIN_XID = -4;

  private PipelinedLogin() {}

  /** How many of that many sessions got the login's answer first. */
  static int answeredOutOfOrder(String endpoint, String login, int sessions)
      throws InterruptedException, ExecutionException {
    URI server = URI.create("tcp://" + endpoint);
    Callable<Boolean> session = () -> firstWordOfAnswer(server, login) == LOGIN_XID;
    var threads = Executors.newFixedThreadPool(8);
    try {
      int wrong = 0;
      for (Future<Boolean> one : threads.invokeAll(Collections.nCopies(sessions, session))) {
        wrong += one.get() ? 1 : 0;
      }
      return wrong;
    } finally {
      threads.shutdown();
    }
  }

  private static int firstWordOfAnswer(URI server, String login) throws IOException {
    var requests = new ByteArrayOutputStream();
    frame(requests, new ConnectRequest(0, 0, 10_000, 0, new byte[16], false));
    frame(
        requests,
        new RequestHeader(LOGIN_XID, OpCode.auth),
        new AuthPacket(0, "digest", login.getBytes(UTF_8)));
    frame(requests, new RequestHeader(1, OpCode.closeSession));
    try (var socket = new Socket(server.getHost(), server.getPort())) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write(requests.toByteArray());
      var answers = new DataInputStream(socket.getInputStream());
      answers.skipNBytes(Integer.BYTES);
      int first = answers.readInt();
      answers.readAllBytes();
      return first;
    }
  }

  private static void frame(ByteArrayOutputStream to, org.apache.jute.Record... parts)
      throws IOException {
    var body = new ByteArrayOutputStream();
    for (var part : parts) {
      part.serialize(BinaryOutputArchive.getArchive(body), "");
    }
    new DataOutputStream(to).writeInt(body.size());
    body.writeTo(to);
  }
}
