/**
 * The operator's metrics.
 *
 * <p>May use: api, cluster.observe, election, kube, kube.cache, support
 */
package dev.elected.monitoring;
