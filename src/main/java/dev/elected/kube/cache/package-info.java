/**
 * The informers, which all reconcilers share.
 *
 * <p>May use: kube
 */
package dev.elected.kube.cache;
