/**
 * The custom resources, from which crds/ is generated, and every public reason and condition.
 *
 * <p>May use: nothing
 */
package dev.elected.api;
