/**
 * The old cluster's side of {@code spec.migrateFrom}: its check, its StatefulSet and its Services.
 * The order of the steps is the planner's.
 *
 * <p>May use: api, certificates, cluster.model, cluster.observe, cluster.resources, connect,
 * engine, kube, quorum, support
 */
package dev.elected.cluster.migration;
