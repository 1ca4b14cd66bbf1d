package dev.elected.engine.zookeeper;

import dev.elected.engine.Login;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.support.Threads;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A ZooKeeper server that someone else runs. Few allow the word {@code conf}, so its configuration
 * is read in a session. That is kept, because opening one is a write.
 */
final class OldServer implements MemberClient {
  private final FourLetterWords words;
  private final ServerLines lines;
  private final Optional<Login> login;
  private @Nullable PinnedSession session;

  OldServer(FourLetterWords words, ServerLines lines, Optional<Login> login) {
    this.words = words;
    this.lines = lines;
    this.login = login;
  }

  @Override
  public synchronized MemberStatus observe() throws IOException {
    String state = words.ask("srvr");
    if (!FourLetterWords.isInQuorum(state)) {
      close();
      return MemberStatus.NOT_SERVING;
    }
    try {
      return status(state);
    } catch (IOException endedByAnElection) {
      close();
      return status(state);
    }
  }

  private MemberStatus status(String state) throws IOException {
    if (session == null) {
      session = ZooKeeperSource.open(words, login);
    }
    return lines.status(state, session.serverId(), session.readConfig());
  }

  @Override
  public Optional<String> copyInFlight(int followers) throws IOException {
    return words.copyInFlight(followers);
  }

  @Override
  public long dataBytes() throws IOException {
    return words.dataBytes();
  }

  @Override
  public void remove(MemberId member, Membership planned) {
    throw new UnsupportedOperationException("changes go through a new member");
  }

  @Override
  public synchronized void close() {
    if (session != null) {
      Threads.CALLS.execute(session::close);
    }
    session = null;
  }
}
