package dev.elected.engine.data;

import java.nio.file.Path;

/** The tops of a member's disks. Without a log disk, both are the same directory. */
public record Disks(Path data, Path log) {

  public static Disks under(Path root, boolean logDisk) {
    return new Disks(root.resolve("data"), root.resolve(logDisk ? "log" : "data"));
  }

  public boolean hasLogDisk() {
    return !log.equals(data);
  }

  public Disks resolve(String name) {
    return new Disks(data.resolve(name), log.resolve(name));
  }
}
