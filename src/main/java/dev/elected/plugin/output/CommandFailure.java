package dev.elected.plugin.output;

/** Ends a command with this message and the exit code 1. */
public final class CommandFailure extends RuntimeException {
  public CommandFailure(String message) {
    super(message);
  }

  public String message() {
    return String.valueOf(getMessage());
  }
}
