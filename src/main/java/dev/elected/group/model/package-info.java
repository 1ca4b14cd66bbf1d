/**
 * The values that the stages of a group's pass share.
 *
 * <p>May use: api, api.cluster, api.group, candidacy, connect, election, election.lease,
 * election.policy, engine.all, kube
 */
package dev.elected.group.model;
