/**
 * etcd's database and write-ahead log.
 *
 * <p>May use: api, connect, election, engine, engine.data, engine.etcd, quorum.member, support
 */
package dev.elected.engine.etcd.data;
