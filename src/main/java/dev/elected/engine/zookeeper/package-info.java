/**
 * ZooKeeper: its config, its client, and its use as a group's store.
 *
 * <p>May use: api, api.cluster, connect, election, engine, engine.data, engine.settings,
 * engine.source, engine.zookeeper.data, quorum, quorum.ledger, quorum.member, support
 */
package dev.elected.engine.zookeeper;
