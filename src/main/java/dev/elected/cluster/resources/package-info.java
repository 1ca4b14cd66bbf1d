/**
 * The objects that the act stage keeps: claims, Services, Secrets, ConfigMaps and the StatefulSet.
 *
 * <p>May use: api, api.cluster, certificates, cluster.model, connect, engine, kube, kube.template,
 * quorum, quorum.ledger, quorum.member, support
 */
package dev.elected.cluster.resources;
