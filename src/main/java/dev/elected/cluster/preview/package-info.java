/**
 * The work of {@code kubectl elected plan}: the validator and the planner, with no writes.
 *
 * <p>May use: api, api.cluster, cluster.model, cluster.observe, cluster.resources,
 * cluster.validate, engine, kube, quorum, quorum.ledger, quorum.member, quorum.plan
 */
package dev.elected.cluster.preview;
