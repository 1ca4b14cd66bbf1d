/**
 * Entry points, and what runs at build time.
 *
 * <p>May use: agent, agent.command, api, api.backup, api.cluster, api.group, api.user, backup.job,
 * candidacy, cluster.model, connect, election, election.lease, engine, engine.all, engine.data,
 * kube, kube.cache, kube.lite, kube.queue, support
 */
package dev.elected.cli;
