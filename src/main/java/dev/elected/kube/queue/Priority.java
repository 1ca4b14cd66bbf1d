package dev.elected.kube.queue;

/** The lanes in which passes wait, the most urgent first. */
public enum Priority {
  /** The leader that is published is not the one that leads, or should. */
  FAILOVER,
  NORMAL,
  /**
   * It makes or deletes Services. Kubernetes updates about 20 a second for all tenants together, in
   * their order of arrival, so a flood of these would keep a new leader out of its Service.
   */
  PACED,
  /**
   * Nothing is known to have changed. Each kind has a pace for these, so many in trouble take no
   * more CPU than few.
   */
  RECHECK
}
