/**
 * What the plugin reads and awaits, through kubectl.
 *
 * <p>May use: cluster.preview, kube, plugin.output, support
 */
package dev.elected.plugin.kubectl;
