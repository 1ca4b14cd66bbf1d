/**
 * The pods and Jobs that back up, restore and recover.
 *
 * <p>May use: api, api.backup, api.cluster, backup.job, cluster.model, engine, engine.all,
 * engine.data, kube, kube.template, support
 */
package dev.elected.backup.pods;
