/**
 * The program that those pods run.
 *
 * <p>May use: api, backup.store, engine, engine.all, engine.data, quorum, support
 */
package dev.elected.backup.job;
