package dev.elected.kube;

/** The pass cannot go on until Kubernetes has finished something. Nothing is wrong. */
public final class NotYet extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NotYet(String message) {
    super(message);
  }
}
