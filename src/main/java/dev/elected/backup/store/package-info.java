/**
 * Where backups are kept: a bucket or a claim.
 *
 * <p>May use: api, api.backup, connect, support
 */
package dev.elected.backup.store;
