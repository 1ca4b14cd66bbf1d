/**
 * What backups, restores and recoveries need from an engine.
 *
 * <p>May use: connect, engine, quorum.member
 */
package dev.elected.engine.data;
