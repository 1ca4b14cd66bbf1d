/**
 * Which pod of a group should lead. Pure functions.
 *
 * <p>May use: election
 */
package dev.elected.election.policy;
