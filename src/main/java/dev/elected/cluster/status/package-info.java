/**
 * The publish stage: conditions, their messages and advice, and Events.
 *
 * <p>May use: api, api.backup, api.cluster, cluster.model, cluster.observe, cluster.resources,
 * cluster.validate, engine, engine.all, engine.data, kube, quorum, quorum.ledger, quorum.member,
 * quorum.progress, support
 */
package dev.elected.cluster.status;
