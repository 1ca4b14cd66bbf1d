package dev.elected.engine.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a Job's containers find their volumes.
 *
 * @param root the top of the file system
 */
public record Mounts(Path root) {
  public static final Mounts IN_A_POD = new Mounts(Path.of("/"));

  /** The backup's claim, or the Secret of its bucket. */
  public Path store() {
    return root.resolve("store");
  }

  /** The cluster's connection Secret. */
  public Path connection() {
    return root.resolve("connection");
  }

  /** Holds the file {@code password}, if the cluster asks for one. */
  public Path auth() {
    return root.resolve("auth");
  }

  /** Root's; empty if the cluster asks for none. */
  public String password() throws IOException {
    Path file = auth().resolve("password");
    return Files.exists(file) ? Files.readString(file) : "";
  }

  /**
   * Holds the keys for TLS, if the member takes that and the connection Secret does not offer it.
   */
  public Path login() {
    return root.resolve("login");
  }

  /** Empty when the pod starts, and shared by its containers. */
  public Path scratch() {
    return root.resolve("tmp");
  }

  /** The files of a backup, on their way in or out. */
  public Path files() {
    return scratch().resolve("files");
  }

  public Disks disks(boolean logDisk) {
    return Disks.under(root, logDisk);
  }

  /** Where the new contents of a member's disks are put together. */
  public Disks draft(boolean logDisk) {
    return Disks.under(scratch().resolve("draft"), logDisk);
  }

  public Path terminationMessage() {
    return root.resolve("dev/termination-log");
  }
}
