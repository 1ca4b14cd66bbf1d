/**
 * A group's status and Events.
 *
 * <p>May use: api, api.group, candidacy, election, election.policy, group.leader, group.model, kube
 */
package dev.elected.group.status;
