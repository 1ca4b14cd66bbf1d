/**
 * The observe stage: asks Kubernetes and the members, and writes nothing.
 *
 * <p>May use: api, api.cluster, cluster.model, cluster.recovery, cluster.resources, connect,
 * engine, kube, quorum, quorum.ledger, quorum.member, quorum.progress, support
 */
package dev.elected.cluster.observe;
