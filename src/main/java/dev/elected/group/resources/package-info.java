/**
 * What the operator writes for a group: labels on its pods, its Service, and its agents' rights.
 *
 * <p>May use: api, api.cluster, api.group, api.user, candidacy, connect, election, group.model,
 * kube, kube.lite
 */
package dev.elected.group.resources;
