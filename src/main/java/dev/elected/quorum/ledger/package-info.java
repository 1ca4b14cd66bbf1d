/**
 * What is stored of a cluster before anything is done about it, and the pods that follow from it.
 *
 * <p>May use: quorum.member
 */
package dev.elected.quorum.ledger;
