/**
 * etcd: its config, its client, and its use as a group's store.
 *
 * <p>May use: api, connect, election, engine, engine.data, engine.etcd.data, engine.settings,
 * engine.source, quorum, support
 */
package dev.elected.engine.etcd;
