/**
 * How every reconciler reads and writes Kubernetes: one client, one Event recorder, one applier.
 *
 * <p>May use: api, api.cluster, api.group, connect, election, kube.lite, support
 */
package dev.elected.kube;
