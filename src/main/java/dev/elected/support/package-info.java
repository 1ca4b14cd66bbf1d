/**
 * Plumbing that knows nothing of the product: JSON, threads, clocks and durable files.
 *
 * <p>May use: nothing
 */
package dev.elected.support;
