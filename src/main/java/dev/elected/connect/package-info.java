/**
 * TLS, HTTP and protobuf helpers that more than one client needs.
 *
 * <p>May use: support
 */
package dev.elected.connect;
