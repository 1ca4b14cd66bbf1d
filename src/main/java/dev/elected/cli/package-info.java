/**
 * Entry points, and what runs at build time.
 *
 * <p>May use: agent, api, backup.job, candidacy, cluster.model, connect, election, election.lease,
 * engine, engine.all, engine.data, kube, kube.cache, kube.lite, kube.queue, support
 */
package dev.elected.cli;
