package dev.elected.engine.data;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.elected.engine.Release;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One engine's files. Nothing here writes to a member's disks: a restore or recovery drafts their
 * new contents in {@link Mounts#draft}, and {@code DiskSwap} alone puts those in place.
 */
public interface EngineData {

  /** An engine that can be backed up, restored and recovered. */
  interface Provider {
    EngineData data();
  }

  /** The last write that a backup holds, in the engine's own terms. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Point(@Nullable Long revision, @Nullable String zxid) {}

  /** Whether {@link #capture} needs the member's disks, and so its node. */
  boolean capturesFromDisk();

  /** Puts into that directory every write that was acknowledged before the call, and checks it. */
  Point capture(MemberEndpoint member, Disks disks, Path into) throws IOException;

  /** Throws a {@code Refusal} unless a cluster of this release can be founded on old data. */
  void checkRelease(Release release);

  /**
   * Of files that were not written by a backup, those that hold the data, each with the name that a
   * backup would give it.
   */
  Map<String, String> recognize(List<String> names) throws DamagedDataException;

  /** A member's files and directories. It cannot start while the last of them is missing. */
  List<Path> contents(Disks disks);

  /** Absent if the disks are blank. */
  Optional<LogPosition> survey(Disks disks, RestoreTarget target) throws IOException;

  /** Begins the draft from {@link Mounts#files}. */
  void draftFromBackup(Mounts mounts, RestoreTarget target) throws IOException;

  /** Begins the draft from the member's own disks. */
  void draftFromSurvivor(Mounts mounts, RestoreTarget target) throws IOException;

  /** A command for the engine's image, and the name of its container. */
  record Tool(String name, List<String> command) {}

  /** Those that go on with the draft, in order. */
  default List<Tool> tools(RestoreTarget target, boolean fromSurvivor) {
    return List.of();
  }

  /** Finishes and checks the draft, and says what it holds. */
  String approveDraft(Mounts mounts, RestoreTarget target, boolean fromSurvivor) throws IOException;
}
