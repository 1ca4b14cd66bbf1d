/**
 * The objects that the act stage keeps: claims, Services, Secrets, ConfigMaps and the StatefulSet.
 *
 * <p>May use: api, certificates, cluster.model, connect, engine, kube, quorum, support
 */
package dev.elected.cluster.resources;
