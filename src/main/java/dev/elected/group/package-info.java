/**
 * The reconciler of groups. Start at {@link dev.elected.group.GroupSession}.
 *
 * <p>May use: api, api.group, api.user, candidacy, connect, election, group.leader,
 * group.lifecycle, group.model, group.pods, group.resources, group.status, kube, kube.cache,
 * kube.queue
 */
package dev.elected.group;
