/**
 * The reconcilers of ElectedBackups and of backup schedules.
 *
 * <p>May use: api, backup.job, backup.pods, engine.all, engine.data, kube
 */
package dev.elected.backup;
