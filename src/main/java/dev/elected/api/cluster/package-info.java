/**
 * The resource ElectedCluster.
 *
 * <p>May use: api, api.backup, api.group
 */
package dev.elected.api.cluster;
