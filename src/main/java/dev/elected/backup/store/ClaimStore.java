package dev.elected.backup.store;

import dev.elected.support.LocalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A directory of a mounted claim. It exists only while it holds a file. */
record ClaimStore(Path top) implements BackupStore {

  @Override
  public List<String> list() throws IOException {
    return LocalFiles.below(top).stream().map(file -> top.relativize(file).toString()).toList();
  }

  @Override
  public InputStream read(String name) throws IOException {
    return Files.newInputStream(top.resolve(name));
  }

  @Override
  public void write(String name, Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      LocalFiles.replace(top.resolve(name), in);
    }
  }

  @Override
  public void delete(String name) throws IOException {
    if (Files.deleteIfExists(top.resolve(name))) {
      LocalFiles.sync(top);
      try {
        Files.delete(top);
      } catch (DirectoryNotEmptyException stillInUse) {
        return;
      }
    }
  }

  @Override
  public void close() {}
}
