package dev.elected.quorum;

import dev.elected.quorum.ledger.TlsPhase;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Optional;

/**
 * What the spec asks for.
 *
 * @param spare the ID for one, if any is left
 * @param logDisk new members keep their log on a disk of its own
 * @param restartsFirst running members cannot be reconfigured until they run this revision
 * @param restore stands for the backup from which a new cluster is founded
 * @param cutOver the new members of a {@code Migration} are to take over
 */
@RecordBuilder
public record DesiredState(
    MemberRange members,
    Optional<MemberId> spare,
    boolean logDisk,
    String revision,
    boolean hibernate,
    Duration minReady,
    Optional<Duration> replaceAfter,
    Optional<MemberId> preferredLeader,
    boolean restartsFirst,
    TlsGoal tls,
    Optional<String> restore,
    Logins logins,
    boolean cutOver)
    implements DesiredStateBuilder.With {
  /** How far {@code spec.auth} has got. */
  public enum Logins {
    OFF,
    /** Clients that have been served without one are still being given theirs. */
    HANDING_OUT,
    DUE,
    IN_FORCE
  }

  /**
   * Whether TLS is wanted.
   *
   * @param level the {@link TlsPhase#level} that the revision has
   */
  public record TlsGoal(boolean on, int level) {

    public TlsPhase goal() {
      return on ? TlsPhase.SECURE : TlsPhase.PLAIN;
    }
  }

  public boolean includes(MemberId id) {
    return members.includes(id);
  }

  public int size() {
    return members.size();
  }
}
