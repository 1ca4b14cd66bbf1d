/**
 * The program that those pods run.
 *
 * <p>May use: api, api.backup, backup.store, engine, engine.all, engine.data, quorum.member,
 * support
 */
package dev.elected.backup.job;
