package dev.elected.backup.store;

import dev.elected.api.backup.BackupDestination;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/** The files at and below one path of a bucket or claim. Names are relative to that path. */
public interface BackupStore extends AutoCloseable {

  /** Every file's name. If the path is itself a file, its name is empty. */
  List<String> list() throws IOException;

  InputStream read(String name) throws IOException;

  /** When it returns the file is durable. Until then, a reader sees none of it under this name. */
  void write(String name, Path file) throws IOException;

  /** Deleting a missing file is no error. */
  void delete(String name) throws IOException;

  @Override
  void close();

  /** The server turned the credentials or the bucket down, so trying again cannot help. */
  final class Denied extends IOException {
    Denied(String message) {
      super(message);
    }
  }

  /**
   * Opens the location.
   *
   * @param mount where its claim is mounted, or the Secret of its bucket
   */
  static BackupStore at(BackupDestination location, Path mount) throws IOException {
    BackupDestination.S3 s3 = location.s3();
    return s3 == null
        ? new ClaimStore(mount.resolve(location.directory()))
        : new S3Store(new Bucket(s3, mount), location.directory());
  }
}
