/**
 * The values that the stages share, and the formats in which they are stored.
 *
 * <p>May use: api, api.backup, api.cluster, api.user, certificates, connect, election, engine,
 * engine.all, kube, quorum, quorum.ledger, quorum.member, support
 */
package dev.elected.cluster.model;
