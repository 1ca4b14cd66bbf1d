/**
 * The values that the stages share, and the formats in which they are stored.
 *
 * <p>May use: api, certificates, connect, election, engine, engine.all, kube, quorum, support
 */
package dev.elected.cluster.model;
