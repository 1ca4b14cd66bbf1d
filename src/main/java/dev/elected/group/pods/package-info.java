/**
 * The pods of the namespaces that have groups, from one watch for each.
 *
 * <p>May use: api.group, candidacy, connect, kube, kube.lite
 */
package dev.elected.group.pods;
