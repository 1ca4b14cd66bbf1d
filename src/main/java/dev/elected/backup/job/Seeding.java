package dev.elected.backup.job;

import dev.elected.engine.Engines;
import dev.elected.backup.Position;
import dev.elected.backup.Seed;
import dev.elected.backup.store.LocalFiles;
import dev.elected.api.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Survey, restore and recovery of one stopped member's disks, for any engine. */
final class Seeding {
  private final Seed seed;
  private final Mounts mounts;
  private final EngineData engine;
  private final Disks disks;
  private final Installation installation;

  Seeding(Seed seed, Mounts mounts) {
    this.seed = seed;
    this.mounts = mounts;
    engine = Engines.data(seed.engine());
    disks = mounts.disks(seed.logDisk());
    installation = new Installation(engine, disks, () -> {});
  }

  /** Absent if the engine's tools are to go on with the draft. */
  Optional<Result> perform(Task.Kind kind) throws IOException {
    return switch (kind) {
      case SURVEY -> Optional.of(survey());
      case REFOUND -> refound();
      default -> Optional.of(install(kind == Task.Kind.INSTALL_REFOUNDED));
    };
  }

  private Result survey() throws IOException {
    try {
      Optional<Position> position = installation.underWay();
      if (position.isEmpty()) {
        position = engine.survey(disks, seed);
      }
      return position
          .map(
              found ->
                  Result.done(
                          "%s has data up to term %d, index %d."
                              .formatted(member(), found.term(), found.index()))
                      .with(found))
          .orElse(Result.done(member() + "'s disk is blank."));
    } catch (Damaged e) {
      return Result.of(
          Result.Ending.REFUSED, member() + "'s disk is unreadable: " + e.getMessage() + ".");
    }
  }

  Optional<Result> restore(Archive archive) throws IOException {
    engine.checkRelease(seed.release());
    Optional<String> done = installation.resume(seed.token());
    if (done.isPresent()) {
      return done.map(Result::done);
    }
    requireBlank();
    archive.fetch(seed.engine());
    engine.draftFromBackup(mounts, seed);
    return installUnlessToolsFollow(false);
  }

  private Optional<Result> refound() throws IOException {
    engine.checkRelease(seed.release());
    Optional<String> done = installation.resume(seed.token());
    if (done.isPresent()) {
      return done.map(Result::done);
    }
    if (engine.survey(disks, seed).isEmpty()) {
      throw new Damaged(member() + "'s disk is blank, so no cluster can be founded on it");
    }
    engine.draftFromSurvivor(mounts, seed);
    return installUnlessToolsFollow(true);
  }

  private Optional<Result> installUnlessToolsFollow(boolean fromSurvivor) throws IOException {
    return engine.tools(seed, fromSurvivor).isEmpty()
        ? Optional.of(install(fromSurvivor))
        : Optional.empty();
  }

  private Result install(boolean fromSurvivor) throws IOException {
    String holds = engine.approveDraft(mounts, seed, fromSurvivor);
    Disks draft = mounts.draft(seed.logDisk());
    Position position = engine.survey(draft, seed).orElseThrow();
    String message = member() + " " + holds + ".";
    if (fromSurvivor) {
      message += " Its former files are in " + Installation.keptIn(seed.token()) + " on its disk.";
    } else if (installation.resume(seed.token()).isEmpty()) {
      requireBlank();
    }
    return Result.done(installation.install(draft, seed.token(), position, message));
  }

  private void requireBlank() throws IOException {
    for (Path content : engine.contents(disks)) {
      if (!LocalFiles.below(content).isEmpty()) {
        throw Refusal.invalid(
            member() + "'s disk already holds a member's data, which a restore never overwrites.");
      }
    }
  }

  private String member() {
    return seed.site().member(seed.member());
  }
}
