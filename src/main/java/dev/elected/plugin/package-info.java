/**
 * The commands of {@code kubectl elected}.
 *
 * <p>May use: api, api.cluster, api.user, cluster.preview, connect, engine, engine.all,
 * engine.source, kube.template, plugin.inject, plugin.kubectl, plugin.migrate, plugin.output,
 * plugin.status, support
 */
package dev.elected.plugin;
