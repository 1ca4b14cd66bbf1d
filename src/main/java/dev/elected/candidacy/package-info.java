/**
 * A group's pods as candidates: probes, hooks, IDs and stores, for the operator and the agent
 * alike.
 *
 * <p>May use: api, api.group, api.user, connect, election, election.lease, election.policy,
 * engine.all, kube.lite, support
 */
package dev.elected.candidacy;
