/**
 * What takes several passes to tell: progress, downtime and repeated failures.
 *
 * <p>May use: quorum, quorum.ledger, quorum.member
 */
package dev.elected.quorum.progress;
