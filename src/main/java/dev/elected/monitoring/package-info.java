/**
 * The operator's metrics.
 *
 * <p>May use: api, cluster.observe, election, support
 */
package dev.elected.monitoring;
