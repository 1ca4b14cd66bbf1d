/**
 * The old cluster's side of {@code spec.migrateFrom}: its check, its StatefulSet and its Services.
 * The order of the steps is the planner's.
 *
 * <p>May use: api, api.cluster, certificates, cluster.model, cluster.resources, connect, engine,
 * kube, quorum, quorum.ledger, quorum.member, support
 */
package dev.elected.cluster.migration;
