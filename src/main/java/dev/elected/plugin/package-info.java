/**
 * The commands of {@code kubectl elected}.
 *
 * <p>May use: api, cluster.preview, engine, engine.all, engine.source, kube, plugin.inject,
 * plugin.migrate, support
 */
package dev.elected.plugin;
