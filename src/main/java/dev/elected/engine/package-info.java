/**
 * What the operator needs from a server. Each engine is one folder below, with its clients and file
 * formats.
 *
 * <p>May use: api, connect, engine.settings, engine.source, quorum, support
 */
package dev.elected.engine;
