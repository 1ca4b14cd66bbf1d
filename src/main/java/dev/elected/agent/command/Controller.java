package dev.elected.agent.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.agent.Agent;
import dev.elected.agent.http.RequestError;
import dev.elected.agent.http.Requests;
import dev.elected.agent.http.Server;
import dev.elected.agent.http.Transaction;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Leadership;
import dev.elected.support.Json;
import dev.elected.support.Threads;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;

/**
 * The line protocol with one controller, for one term. A controller that stops reading blocks only
 * the two threads here, which hold nothing that the lease needs.
 */
public record Controller(Agent agent, Leadership leadership, OutputStream stdin) {
  private static final int VERSION = 1;

  private interface Pump {
    void run() throws IOException, InterruptedException;
  }

  public void start(InputStream stdout) {
    pump(
        () -> {
          PeerEvents events = snapshot();
          pump(() -> obey(new BufferedInputStream(stdout)));
          report(events);
        });
  }

  private PeerEvents snapshot() {
    LeaderRecord record = agent.record();
    Map<Integer, PeerEvents.PeerState> peers =
        PeerEvents.peers(record.roster(), agent.view().pods());
    ObjectNode snapshot = Json.object().put("type", "snapshot").put("version", VERSION);
    snapshot.put("term", leadership.term()).put("self", record.idOf(agent.self()));
    ArrayNode list = snapshot.putArray("peers");
    peers.values().forEach(peer -> list.add(peer.json()));
    tell(snapshot.set("state", Json.tree(record.state())));
    return new PeerEvents(peers);
  }

  private void report(PeerEvents events) throws InterruptedException {
    while (leadership.isValid()) {
      long mark = agent.signal().mark();
      events
          .next(PeerEvents.peers(agent.record().roster(), agent.view().pods()))
          .forEach(this::tell);
      agent.signal().await(mark, Duration.ofSeconds(1));
    }
  }

  private void obey(InputStream stdout) throws IOException, InterruptedException {
    var line = new ByteArrayOutputStream();
    for (int next = stdout.read(); next >= 0; next = stdout.read()) {
      if (next == '\n') {
        if (line.size() <= Requests.LONGEST) {
          answer(line.toByteArray());
        }
        line.reset();
      } else if (line.size() <= Requests.LONGEST) {
        line.write(next);
        // An oversized line is refused at once, and the rest of it skipped.
        if (line.size() > Requests.LONGEST) {
          answer(line.toByteArray());
        }
      }
    }
    if (line.size() > 0 && line.size() <= Requests.LONGEST) {
      answer(line.toByteArray());
    }
  }

  private void answer(byte[] line) throws InterruptedException {
    ObjectNode reply = Json.object().put("type", "reply").putNull("id").put("ok", true);
    try {
      ObjectNode request = Requests.parse(line);
      reply.set("id", request.remove("id"));
      JsonNode command = request.remove("command");
      switch (command == null ? "" : command.asText()) {
        case "update" ->
            reply.set(
                "state", Json.tree(new Transaction(request).commit(agent.campaign(), leadership)));
        case "restart" -> {
          long peer = Requests.takeInteger(request, "peer");
          Requests.allowOnly(request);
          agent.restart(leadership, peer);
        }
        case "resign" -> {
          Requests.allowOnly(request);
          leadership.check();
          tell(reply); // Resigning stops the controller, so its reply goes first.
          agent.resign(leadership);
          return;
        }
        default -> throw RequestError.bad("\"command\" is update, restart or resign");
      }
    } catch (RuntimeException e) {
      reply.put("ok", false).setAll(RequestError.of(e).json());
    }
    tell(reply);
  }

  private synchronized void tell(JsonNode line) {
    try {
      stdin.write(Server.line(line));
      stdin.flush();
    } catch (IOException e) {
      // A controller may close its stdin and go on giving commands.
    }
  }

  private static void pump(Pump pump) {
    Threads.CALLS.execute(
        () -> {
          try {
            pump.run();
          } catch (IOException | InterruptedException e) {
            System.getLogger("elected")
                .log(System.Logger.Level.DEBUG, "The controller has gone", e);
          }
        });
  }
}
