/**
 * The commands of {@code kubectl elected}.
 *
 * <p>May use: api, cluster.preview, kube, support
 */
package dev.elected.plugin;
