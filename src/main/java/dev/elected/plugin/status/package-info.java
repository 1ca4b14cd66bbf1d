/**
 * The summaries and lines of the commands status and events.
 *
 * <p>May use: api.cluster, plugin.kubectl, plugin.output, support
 */
package dev.elected.plugin.status;
