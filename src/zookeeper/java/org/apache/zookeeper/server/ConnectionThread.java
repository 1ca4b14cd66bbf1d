package org.apache.zookeeper.server;

/** It is in ZooKeeper's package because a connection's channel is not public. */
public final class ConnectionThread {
  private ConnectionThread() {}

  /**
   * Runs it on the thread that reads from that connection. Netty queues what another thread writes,
   * so the answer to a login, which is written as it is read, could overtake it.
   */
  public static void run(ServerCnxn connection, Runnable answer) {
    if (connection instanceof NettyServerCnxn) {
      ((NettyServerCnxn) connection).getChannel().eventLoop().execute(answer);
    } else {
      answer.run();
    }
  }
}
