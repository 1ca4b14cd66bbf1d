package dev.elected.api;

/** A condition's reason, and the message that goes with it. */
public record ConditionReason(Reason reason, String message) {}
