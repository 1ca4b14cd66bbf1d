/**
 * What all pod templates share: their security settings, and how a user's patch is merged.
 *
 * <p>May use: api, api.cluster, support
 */
package dev.elected.kube.template;
