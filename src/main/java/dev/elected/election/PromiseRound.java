package dev.elected.election;

import java.time.Duration;
import java.util.Set;

/** A Failsafe leader's request to {@code voters} that they do not campaign for one lease. */
public record PromiseRound(long term, Duration lease, Set<String> voters, long sentAt) {}
