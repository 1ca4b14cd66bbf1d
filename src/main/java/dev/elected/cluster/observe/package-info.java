/**
 * The observe stage: asks Kubernetes and the members, and writes nothing.
 *
 * <p>May use: api, cluster.model, cluster.recovery, cluster.resources, connect, engine, kube,
 * quorum, support
 */
package dev.elected.cluster.observe;
