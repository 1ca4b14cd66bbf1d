/**
 * The reconciler of groups. Start at {@link dev.elected.group.GroupSession}.
 *
 * <p>May use: api, candidacy, connect, election, election.lease, election.policy, engine.all,
 * group.pods, kube, kube.cache, kube.queue, kube.lite, support
 */
package dev.elected.group;
