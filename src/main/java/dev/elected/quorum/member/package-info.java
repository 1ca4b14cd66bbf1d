/**
 * One member: its ID, its pod and disk, and what it answers.
 *
 * <p>May use: nothing
 */
package dev.elected.quorum.member;
