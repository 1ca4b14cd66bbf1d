/**
 * Decides which pass runs next: failovers first, and then each namespace in turn.
 *
 * <p>May use: api, kube, support
 */
package dev.elected.kube.queue;
