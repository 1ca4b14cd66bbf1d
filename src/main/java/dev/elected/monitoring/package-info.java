/**
 * The operator's metrics.
 *
 * <p>May use: api, api.backup, api.cluster, api.group, api.user, cluster.observe, election, kube,
 * kube.cache, support
 */
package dev.elected.monitoring;
