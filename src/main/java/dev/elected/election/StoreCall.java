package dev.elected.election;

import org.jspecify.annotations.Nullable;

/**
 * A call that an {@link Elector} wants made: a read, or with {@code next} a compare-and-set.
 *
 * @param sentAt taken before the call leaves, since a lease is timed from then
 */
record StoreCall(Stored expected, @Nullable LeaderRecord next, long sentAt) {}
