package dev.elected.election.policy;

import dev.elected.election.ElectionHistory.Cause;

/** Why a holder leaves the lease. */
public record Departure(Cause cause, String detail) {}
