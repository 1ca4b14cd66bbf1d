/**
 * The resource ElectedBackup, and the fields of a cluster that are about backups.
 *
 * <p>May use: api
 */
package dev.elected.api.backup;
