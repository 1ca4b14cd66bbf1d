/**
 * The HTTP server of an agent, and the requests that it takes.
 *
 * <p>May use: api, election, support
 */
package dev.elected.agent.http;
