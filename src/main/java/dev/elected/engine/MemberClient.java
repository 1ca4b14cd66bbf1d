package dev.elected.engine;

import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * Talks to one member. Every call has a deadline. Changes go to the leader, carry the configuration
 * that they were planned on, and must not hit a later member of the same ID.
 */
public interface MemberClient extends AutoCloseable {
  Duration OBSERVE_DEADLINE = Duration.ofSeconds(2);
  Duration CHANGE_DEADLINE = Duration.ofSeconds(3);

  /** This member turned a change down on its own view of its peers, so another may take it. */
  final class Declined extends IOException {
    public Declined(String message) {
      super(message);
    }
  }

  MemberStatus observe() throws IOException;

  /** Why this member turns the operator's changes away, if it answers and does. Changes nothing. */
  default Optional<String> accessRefusal() throws IOException {
    return Optional.empty();
  }

  /**
   * Asked of the leader: tells the copy of its data that it is sending from any other, if there is
   * one.
   *
   * @param followers how many are known to need none
   */
  default Optional<String> copyInFlight(int followers) throws IOException {
    return Optional.empty();
  }

  /**
   * Asked of a member that does not serve yet: what it has got from its peers, or 0 if that does
   * not show.
   */
  default long bytesReceived() throws IOException {
    return 0;
  }

  /**
   * Asked of the leader: about how many bytes a copy of the data has, or 0 if that does not show.
   */
  default long dataBytes() throws IOException {
    return 0;
  }

  /** Asked of a member that does not serve yet: about how many of those it has, or 0. */
  default long bytesCopied() throws IOException {
    return 0;
  }

  /** The minor release that the cluster's data is in, if it has one of its own, as X.Y.0. */
  default Optional<Release> dataRelease() throws IOException {
    return Optional.empty();
  }

  /** How much of the log a member has applied, and the revision of its data that came of that. */
  record Head(long applied, long revision) {}

  /** Only where {@link Engine#hasChecksums}. */
  default Head head() throws IOException {
    throw new UnsupportedOperationException("this engine has no revisions");
  }

  /**
   * Only where {@link Engine#hasChecksums}. It reads all of the data, so it may take long.
   *
   * @param like another member's, whose revision to cover; absent for the latest
   */
  default Checksum checksum(Optional<Checksum> like) throws IOException {
    throw new UnsupportedOperationException("this engine has no checksums");
  }

  /** For the watch between passes: while role and term stand, the rest may be as last observed. */
  default MemberStatus quickStatus() throws IOException {
    return observe();
  }

  /** Only for {@link Capabilities.Joining#ANNOUNCED}. */
  default void add(MemberId member, Membership planned) throws IOException {
    throw new UnsupportedOperationException("this engine's members join unannounced");
  }

  /** Not for {@link Capabilities.Joining#UNAIDED}. */
  default void promote(MemberId member, Membership planned) throws IOException {
    throw new UnsupportedOperationException("this engine promotes its members itself");
  }

  void remove(MemberId member, Membership planned) throws IOException;

  /** Only where {@link Capabilities#handsOver}. */
  default void handOver(MemberId successor, Membership planned) throws IOException {
    throw new UnsupportedOperationException("this engine cannot name a successor");
  }

  /** Only where a peer is ever reported as misaddressed. */
  default void readdress(MemberId member, Membership planned) throws IOException {
    throw new UnsupportedOperationException("this engine has one form of address");
  }

  /** Only where a member can miss a change: commits the same members under a new version. */
  default void restate(Membership planned) throws IOException {
    throw new UnsupportedOperationException("this engine's members miss no change");
  }

  /**
   * Only where {@link Engine#keepsDeadConnections}: replaces its connections to its peers. Returns
   * whether it reached that many members, itself included.
   */
  default boolean reconnect(int members) throws IOException {
    throw new UnsupportedOperationException("this engine reconnects by itself");
  }

  /** Only where there is an {@link Engine#loginProvider}. It connects when first used. */
  default LoginStore logins() {
    throw new UnsupportedOperationException("this engine has no users");
  }

  /** Sees to a {@link MaintenanceNeed} that this member reported, and that needs no person. */
  default void maintain(MaintenanceNeed need) throws IOException {
    throw new UnsupportedOperationException("this engine reports no needs");
  }

  @Override
  void close();
}
