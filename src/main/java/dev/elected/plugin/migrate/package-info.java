/**
 * Writes the ElectedCluster that takes over from a StatefulSet.
 *
 * <p>May use: api, engine, engine.all, engine.settings, engine.source, quorum, support
 */
package dev.elected.plugin.migrate;
