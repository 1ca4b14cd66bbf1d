package dev.elected.engine.etcd.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The operator's shell, with its loader and C library, so that it runs in an image with none. */
record PortableShell(Path directory) {
  private static final String LOADER = "ld.so";
  private static final String LIBRARY = "libc.so.6";
  private static final String SHELL = "sh";

  void install() throws IOException {
    Files.createDirectories(directory);
    Files.copy(Path.of("/bin/sh"), directory.resolve(SHELL));
    Files.copy(loaded("ld-linux"), directory.resolve(LOADER));
    Files.copy(loaded(LIBRARY), directory.resolve(LIBRARY));
  }

  /** Their paths differ by architecture, and this process uses both. */
  private static Path loaded(String name) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains("/" + name))
        .map(line -> Path.of(line.substring(line.indexOf('/'))))
        .findFirst()
        .orElseThrow(() -> new IOException("the operator's image has no " + name));
  }

  /** The script can use only what the shell has built in. */
  List<String> command(String script, String... arguments) {
    String loader = directory.resolve(LOADER).toString();
    String shell = directory.resolve(SHELL).toString();
    return Stream.concat(
            Stream.of(loader, "--library-path", directory.toString(), shell, "-c", script, SHELL),
            Stream.of(arguments))
        .toList();
  }
}
