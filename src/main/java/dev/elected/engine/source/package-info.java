/**
 * How the settings of someone else's pod become a spec, for {@code kubectl elected migrate}.
 *
 * <p>May use: api.cluster, support
 */
package dev.elected.engine.source;
