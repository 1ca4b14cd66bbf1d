/**
 * The pods that work on stopped members' disks during a restore or a recovery.
 *
 * <p>May use: api, backup.job, backup.pods, cluster.model, cluster.resources, engine, engine.data,
 * kube, quorum
 */
package dev.elected.cluster.recovery;
