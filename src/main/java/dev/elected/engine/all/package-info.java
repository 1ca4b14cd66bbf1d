/**
 * The list of engines. Nothing else names one.
 *
 * <p>May use: api, election, engine, engine.data, engine.etcd, engine.kudu, engine.zookeeper
 */
package dev.elected.engine.all;
