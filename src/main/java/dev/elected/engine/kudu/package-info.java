/**
 * Kudu's masters: their flags and their RPC client.
 *
 * <p>May use: api, connect, engine, engine.settings, quorum, quorum.ledger, quorum.member
 */
package dev.elected.engine.kudu;
