/**
 * Terms, leases and the record behind them, for groups and for the operator's own replicas.
 *
 * <p>May use: connect, support
 */
package dev.elected.election;
