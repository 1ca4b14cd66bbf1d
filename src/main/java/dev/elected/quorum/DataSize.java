package dev.elected.quorum;

import java.util.OptionalLong;

/**
 * How much data there is to copy, in bytes. Both figures are estimates.
 *
 * @param received by the member that is joining, where its engine shows that
 */
public record DataSize(long total, OptionalLong received) {}
