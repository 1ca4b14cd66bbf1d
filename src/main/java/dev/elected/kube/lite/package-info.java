/**
 * The agent's small Kubernetes client, which starts faster than fabric8's. Groups watch pods with
 * it too.
 *
 * <p>May use: connect, support
 */
package dev.elected.kube.lite;
