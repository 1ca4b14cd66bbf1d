/**
 * The reconciler of users. Start at {@link dev.elected.user.LoginSync}, which works on all users of
 * one cluster.
 *
 * <p>May use: api, api.cluster, api.user, certificates, cluster.model, connect, engine, kube,
 * kube.cache, kube.lite, kube.queue, support
 */
package dev.elected.user;
