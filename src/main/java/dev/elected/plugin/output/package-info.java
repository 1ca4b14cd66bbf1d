/**
 * What the plugin prints.
 *
 * <p>May use: support
 */
package dev.elected.plugin.output;
