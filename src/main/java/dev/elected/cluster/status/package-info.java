/**
 * The publish stage: conditions, their messages and advice, and Events.
 *
 * <p>May use: api, backup.pods, cluster.model, cluster.observe, cluster.resources,
 * cluster.validate, engine, kube, quorum, support
 */
package dev.elected.cluster.status;
