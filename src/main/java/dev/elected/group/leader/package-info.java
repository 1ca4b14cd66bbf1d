/**
 * The operator's part in a group's election, in either mode.
 *
 * <p>May use: api, api.group, candidacy, election, election.policy, group.model, group.resources,
 * support
 */
package dev.elected.group.leader;
