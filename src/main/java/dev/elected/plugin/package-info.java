/**
 * The commands of {@code kubectl elected}.
 *
 * <p>May use: api, cluster.preview, engine, engine.all, kube, plugin.inject, support
 */
package dev.elected.plugin;
