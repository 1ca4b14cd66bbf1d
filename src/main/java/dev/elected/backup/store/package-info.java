/**
 * Where backups are kept: a bucket or a claim.
 *
 * <p>May use: api, connect, support
 */
package dev.elected.backup.store;
