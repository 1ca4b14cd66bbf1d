/**
 * The resource ElectedGroup.
 *
 * <p>May use: api
 */
package dev.elected.api.group;
