/**
 * A group's start and end, across which its term never repeats.
 *
 * <p>May use: api, api.group, candidacy, connect, election, election.lease, election.policy,
 * group.leader, group.model, kube, support
 */
package dev.elected.group.lifecycle;
