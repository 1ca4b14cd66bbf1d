/**
 * The election record in a Kubernetes Lease.
 *
 * <p>May use: election, connect, support
 */
package dev.elected.election.lease;
