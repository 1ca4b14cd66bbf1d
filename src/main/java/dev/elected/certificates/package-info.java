/**
 * CAs, and when each certificate is renewed. No I/O.
 *
 * <p>May use: nothing
 */
package dev.elected.certificates;
