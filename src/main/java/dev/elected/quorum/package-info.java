/**
 * What is observed and stored of a cluster, and every check in {@link dev.elected.quorum.Safety}.
 * No I/O.
 *
 * <p>May use: api, quorum.ledger, quorum.member
 */
package dev.elected.quorum;
