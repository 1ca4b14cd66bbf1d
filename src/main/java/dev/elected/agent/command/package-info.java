/**
 * Runs the leader's command, and ends it in time.
 *
 * <p>May use: agent, agent.http, api, candidacy, election, support
 */
package dev.elected.agent.command;
