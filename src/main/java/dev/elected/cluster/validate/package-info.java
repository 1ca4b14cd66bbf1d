/**
 * The validate stage: accepts or refuses the spec and the action annotations, and writes nothing.
 *
 * <p>May use: api, api.backup, api.cluster, backup, backup.pods, cluster.model, cluster.resources,
 * engine, engine.all, engine.data, kube, quorum, quorum.ledger, quorum.member, support
 */
package dev.elected.cluster.validate;
