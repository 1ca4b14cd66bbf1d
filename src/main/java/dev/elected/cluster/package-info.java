/**
 * The reconciler of clusters. Start at {@link dev.elected.cluster.ClusterPass}, which runs the
 * stages in order.
 *
 * <p>May use: api, api.backup, api.cluster, certificates, cluster.migration, cluster.model,
 * cluster.observe, cluster.recovery, cluster.resources, cluster.status, cluster.validate, connect,
 * election, engine, kube, kube.cache, kube.lite, kube.queue, quorum, quorum.ledger, quorum.member,
 * quorum.plan, quorum.progress, support
 */
package dev.elected.cluster;
