/**
 * What runs beside an application in Agent mode. Start at {@link dev.elected.agent.Agent}.
 *
 * <p>May use: agent.http, api, api.group, candidacy, connect, election, election.policy, kube.lite,
 * support
 */
package dev.elected.agent;
