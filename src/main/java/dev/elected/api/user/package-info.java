/**
 * The resource ElectedUser.
 *
 * <p>May use: api, api.cluster
 */
package dev.elected.api.user;
