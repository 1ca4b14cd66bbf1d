package dev.elected.engine.etcd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.engine.MemberClient;
import dev.elected.engine.Release;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.Role;
import io.etcd.jetcd.api.AlarmMember;
import io.etcd.jetcd.api.AlarmRequest;
import io.etcd.jetcd.api.AlarmResponse;
import io.etcd.jetcd.api.DefragmentRequest;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.StatusResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The space in one etcd member's file. */
final class EtcdMaintenance {
  private static final int ERRORS = 8;
  private static final int SIZE_IN_USE = 9;
  private static final long WORTH_A_PAUSE = 100L << 20;
  private static final Duration AFTER_FAILURE = Duration.ofHours(1);

  /**
   * A compaction goes on in the background, on each member at its own pace. The leader waits twice.
   */
  private static final Duration SETTLING = Duration.ofSeconds(3);

  private final EtcdLogin member;
  private final Compactions compactions;
  private final long quota;
  private long unneededAt = System.nanoTime();
  private volatile Usage usage = new Usage(0, 0);
  private volatile Optional<Attempt> unfinished = Optional.empty();

  /** By their numbers in the API; jetcd lacks the second. */
  enum Alarm {
    NOSPACE(1),
    CORRUPT(2);

    private final int number;

    Alarm(int number) {
      this.number = number;
    }
  }

  private record Usage(long size, long inUse) {}

  /** A defragmentation that is not known to have worked, and the file as it was before. */
  private record Attempt(Usage before, long at) {
    /** Another would stall the member again, to no better end. */
    boolean standsAt(Usage now) {
      return System.nanoTime() - at < AFTER_FAILURE.toNanos()
          && now.size() >= before.size()
          && now.inUse() >= before.inUse() / 10 * 9;
    }
  }

  EtcdMaintenance(EtcdLogin member, Map<String, JsonNode> settings) {
    this.member = member;
    this.compactions = new Compactions(member);
    quota = EtcdSettings.of(settings).quota();
  }

  Set<MaintenanceNeed> needs(StatusResponse status, Role role) throws IOException {
    usage = new Usage(status.getDbSize(), EtcdChannel.newerField(status, SIZE_IN_USE));
    Set<MaintenanceNeed> needs =
        needs(usage.size(), usage.inUse(), quota, raised(status, Alarm.NOSPACE));
    // Under the alarm nothing is written, so no snapshot comes in.
    if (!needs.contains(MaintenanceNeed.SPACE_ALARM)
        && Release.parse(status.getVersion()).filter(EtcdReleases::defragmentsSafely).isEmpty()) {
      needs.remove(MaintenanceNeed.DEFRAGMENTING);
    }
    if (raised(status, Alarm.CORRUPT)) {
      needs.add(MaintenanceNeed.CORRUPTION_ALARM);
    }
    unfinished = unfinished.filter(attempt -> attempt.standsAt(usage));
    Optional<Duration> compacted =
        needs.contains(MaintenanceNeed.MORE_SPACE)
                && !needs.contains(MaintenanceNeed.CORRUPTION_ALARM)
            ? compactions.sinceUnused(status.getHeader().getRevision())
            : Optional.empty();
    compacted.ifPresent(unused -> needs.add(MaintenanceNeed.DEFRAGMENTING));
    long now = System.nanoTime();
    unneededAt = needs.contains(MaintenanceNeed.DEFRAGMENTING) ? unneededAt : now;
    Duration settled = compacted.orElse(Duration.ofNanos(now - unneededAt));
    if (unfinished.isPresent()) {
      needs.add(MaintenanceNeed.ROOM_TO_DEFRAGMENT);
    }
    if (unfinished.isPresent()
        || settled.compareTo(SETTLING.multipliedBy(role == Role.LEADER ? 2 : 1)) < 0) {
      needs.remove(MaintenanceNeed.DEFRAGMENTING);
    }
    return needs;
  }

  static boolean raised(StatusResponse status, Alarm alarm) {
    return status.getUnknownFields().getField(ERRORS).getLengthDelimitedList().stream()
        .anyMatch(error -> error.toStringUtf8().contains(alarm.name()));
  }

  /**
   * Free pages are used again, so they matter only when they are most of the file, or it is full.
   */
  static Set<MaintenanceNeed> needs(long size, long inUse, long quota, boolean alarm) {
    Set<MaintenanceNeed> needs = EnumSet.noneOf(MaintenanceNeed.class);
    long free = inUse == 0 ? 0 : size - inUse;
    long roomy = quota / 10 * 9;
    boolean full = alarm && size > roomy;
    if ((free >= size / 2 && free >= Math.min(WORTH_A_PAUSE, quota / 10))
        || (full && free >= size / 10 && inUse < roomy)) {
      needs.add(MaintenanceNeed.DEFRAGMENTING);
    }
    if (alarm) {
      needs.add(MaintenanceNeed.SPACE_ALARM);
    }
    if (full) {
      needs.add(MaintenanceNeed.MORE_SPACE);
    }
    return needs;
  }

  /**
   * The member goes on after the deadline, and tells a later failure to nobody. Only the file's
   * size shows it.
   */
  void defragment() throws IOException {
    compactions.used();
    Usage before = usage;
    try {
      member.call(
          MaintenanceGrpc.getDefragmentMethod(),
          DefragmentRequest.getDefaultInstance(),
          MemberClient.CHANGE_DEADLINE);
    } catch (IOException e) {
      unfinished = Optional.of(new Attempt(before, System.nanoTime()));
      if (!EtcdChannel.TOO_LATE.equals(e.getMessage())) {
        throw e;
      }
    }
  }

  void clearAlarm(Alarm type) throws IOException {
    for (AlarmMember raised : alarm(AlarmRequest.newBuilder()).getAlarmsList()) {
      if (raised.getAlarmValue() == type.number) {
        alarm(
            AlarmRequest.newBuilder()
                .setAction(AlarmRequest.AlarmAction.DEACTIVATE)
                .setMemberID(raised.getMemberID())
                .setAlarmValue(type.number));
      }
    }
  }

  private AlarmResponse alarm(AlarmRequest.Builder request) throws IOException {
    return member.call(
        MaintenanceGrpc.getAlarmMethod(), request.build(), MemberClient.CHANGE_DEADLINE);
  }
}
