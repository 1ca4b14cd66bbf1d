package dev.elected.backup.job;

import dev.elected.engine.Engines;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.backup.store.LocalFiles;
import dev.elected.backup.store.Shelf;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/**
 * One backup's directory. While it is written or erased it holds the file INCOMPLETE, so that no
 * part of it can pass for a whole backup, or for the plain files of some other server.
 *
 * @param place the directory, for messages
 */
record Archive(Shelf shelf, String place, Mounts mounts) {
  private static final String INCOMPLETE = "INCOMPLETE";
  private static final int LONGEST_MANIFEST = 1 << 20;

  Result take(Task.Source source) throws IOException {
    // An earlier run may have finished and not lived to say so.
    if (!shelf.list().contains(Manifest.NAME)) {
      empty();
      try {
        fill(source);
      } catch (IOException | RuntimeException failure) {
        try {
          erase();
        } catch (IOException also) {
          failure.addSuppressed(also);
        }
        throw failure;
      }
    }
    shelf.delete(INCOMPLETE);
    String text = manifestText();
    return Result.done("The backup is at " + place + ".").with(Manifest.parse(text).summary(text));
  }

  private void fill(Task.Source source) throws IOException {
    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    EngineData.Point last =
        Engines.data(source.engine())
            .capture(
                Contact.of(source.host(), mounts), mounts.disks(source.logDisk()), mounts.files());
    List<Manifest.Item> items = new ArrayList<>();
    for (Path file : LocalFiles.below(mounts.files())) {
      String name = String.valueOf(file.getFileName());
      try (InputStream content = Files.newInputStream(file)) {
        items.add(Manifest.Item.of(name, content, OutputStream.nullOutputStream()));
      }
      shelf.write(name, file);
    }
    put(
        Manifest.NAME,
        Json.write(
                new Manifest(
                    Json.FORMAT,
                    source.engine(),
                    source.version(),
                    source.cluster(),
                    time,
                    last,
                    items))
            + "\n");
  }

  Result erase() throws IOException {
    empty();
    shelf.delete(INCOMPLETE);
    return Result.done(place + " is erased.");
  }

  private void empty() throws IOException {
    put(INCOMPLETE, "This backup is being written or erased. Do not restore from it.\n");
    shelf.delete(Manifest.NAME);
    for (String name : shelf.list()) {
      if (!name.equals(INCOMPLETE) && name.matches("[^/]+")) {
        shelf.delete(name);
      }
    }
  }

  /**
   * Brings the engine's files into {@link Mounts#files}, as the manifest has them if there is one.
   */
  void fetch(String engine) throws IOException {
    List<String> names = shelf.list();
    if (names.isEmpty()) {
      throw new Damaged("there is nothing at " + place);
    }
    if (names.contains(Manifest.NAME)) {
      fetch(engine, Manifest.parse(manifestText()), names);
    } else if (names.contains(INCOMPLETE)) {
      throw new Damaged("the backup at " + place + " was never finished");
    } else if (names.stream()
        .anyMatch(name -> name.endsWith("/" + Manifest.NAME) || name.endsWith("/" + INCOMPLETE))) {
      throw new Damaged(
          place + " is above the backups. Give the directory of one, as in its status.location");
    } else {
      for (var file : Engines.data(engine).recognize(names).entrySet()) {
        download(file.getKey(), file.getValue());
      }
    }
  }

  private void fetch(String engine, Manifest manifest, List<String> names) throws IOException {
    if (!manifest.engine().equalsIgnoreCase(engine)) {
      throw new Damaged(
          place + " is a backup of " + manifest.engine() + ", and this cluster runs " + engine);
    }
    for (Manifest.Item listed : manifest.files()) {
      String file = listed.name() + " in " + place;
      if (!names.contains(listed.name())) {
        throw new Damaged(file + " is missing");
      }
      Manifest.Item found = download(listed.name(), listed.name());
      if (found.size() != listed.size()) {
        throw new Damaged(
            file + " has " + found.size() + " bytes, and should have " + listed.size());
      }
      if (!found.equals(listed)) {
        throw new Damaged(file + " is corrupt: its checksum differs from the manifest's");
      }
    }
  }

  private Manifest.Item download(String name, String as) throws IOException {
    try (InputStream content = shelf.read(name);
        OutputStream copy = LocalFiles.create(mounts.files().resolve(as))) {
      return Manifest.Item.of(as, content, copy);
    }
  }

  private String manifestText() throws IOException {
    try (InputStream in = shelf.read(Manifest.NAME)) {
      return new String(in.readNBytes(LONGEST_MANIFEST), UTF_8);
    }
  }

  private void put(String name, String text) throws IOException {
    shelf.write(name, Files.writeString(mounts.scratch().resolve(name), text));
  }
}
