/**
 * The plan stage: {@link dev.elected.quorum.plan.Planner} and its rules, one file for each kind of
 * change. No I/O.
 *
 * <p>May use: api, quorum, quorum.ledger, quorum.member
 */
package dev.elected.quorum.plan;
