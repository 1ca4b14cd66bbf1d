/**
 * The reconcilers of ElectedBackups and of backup schedules.
 *
 * <p>May use: api, api.backup, api.cluster, backup.job, backup.pods, cluster.model, engine.all,
 * engine.data, kube, kube.cache, kube.queue, support
 */
package dev.elected.backup;
