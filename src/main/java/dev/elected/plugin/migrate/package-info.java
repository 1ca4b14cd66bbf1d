/**
 * Writes the ElectedCluster that takes over from a StatefulSet.
 *
 * <p>May use: api, api.cluster, engine, engine.all, engine.settings, engine.source, quorum.member,
 * support
 */
package dev.elected.plugin.migrate;
