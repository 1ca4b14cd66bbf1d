package dev.elected.api;

/** The spec cannot be applied. The reason and message become the {@code Stalled} condition. */
public final class Refusal extends RuntimeException {
  private final Reason reason;

  public Refusal(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public static Refusal invalid(String message) {
    return new Refusal(Reason.INVALID_SPEC, message);
  }

  public static Refusal version(String message) {
    return new Refusal(Reason.UNSUPPORTED_VERSION, message);
  }

  public static Refusal secret(String field, String name, String cause) {
    return new Refusal(
        Reason.SECRET_UNUSABLE, field + " names the Secret " + name + ", and " + cause + ".");
  }

  /** For an old cluster that cannot be taken over as it is. */
  public static Refusal source(String message) {
    return new Refusal(Reason.SOURCE_REFUSED, message);
  }

  public static Refusal format(String cause) {
    return new Refusal(Reason.UNKNOWN_FORMAT, cause + ". Nothing is changed.");
  }

  public Reason reason() {
    return reason;
  }

  public String message() {
    return String.valueOf(getMessage());
  }
}
