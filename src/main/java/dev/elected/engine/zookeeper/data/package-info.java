/**
 * ZooKeeper's snapshots and transaction logs.
 *
 * <p>May use: connect, engine, engine.data, quorum, support
 */
package dev.elected.engine.zookeeper.data;
