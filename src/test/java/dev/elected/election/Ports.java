package dev.elected.election;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/**
 * Ports for servers that bind them later. The kernel's own choice will not do: it may give the same
 * port again meanwhile, to this process or to an outgoing connection. These lie below its range.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int COUNT = 10_000;
  private static long turn = ProcessHandle.current().pid() * 500;

  private Ports() {}

  public static synchronized int free() {
    for (int tried = 0; tried < COUNT; tried++) {
      try (var socket =
          new ServerSocket(FIRST + (int) (turn++ % COUNT), 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (IOException taken) {
        // The next one may be free.
      }
    }
    throw new IllegalStateException("no port is free");
  }
}
