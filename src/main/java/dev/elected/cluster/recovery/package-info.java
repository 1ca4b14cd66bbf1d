/**
 * The pods that work on stopped members' disks during a restore or a recovery.
 *
 * <p>May use: api, api.backup, api.cluster, backup.job, backup.pods, cluster.model,
 * cluster.resources, engine, engine.data, kube, quorum, quorum.ledger, quorum.member
 */
package dev.elected.cluster.recovery;
