/**
 * What the operator needs from a server. Each engine is one folder below, with its clients and file
 * formats.
 *
 * <p>May use: api, connect, engine.settings, engine.source, quorum, quorum.ledger, quorum.member,
 * support
 */
package dev.elected.engine;
