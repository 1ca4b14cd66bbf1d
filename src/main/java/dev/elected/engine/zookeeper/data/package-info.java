/**
 * ZooKeeper's snapshots and transaction logs.
 *
 * <p>May use: api, connect, election, engine, engine.data, engine.zookeeper, quorum.member, support
 */
package dev.elected.engine.zookeeper.data;
