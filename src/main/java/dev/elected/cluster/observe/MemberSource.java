package dev.elected.cluster.observe;

import dev.elected.engine.MemberClient;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The answers of one cluster's members, and the clients that reach them. */
public interface MemberSource extends AutoCloseable {

  /**
   * Where a member is reached.
   *
   * @param key differs whenever a new client is needed
   */
  record Target(String key, String address, Supplier<MemberClient> connect) {}

  /** From now on, asks just these. */
  void follow(Map<MemberId, Target> targets);

  /**
   * Answers to questions that were asked after this call began. It does not wait for a member that
   * was already silent, nor for a slow one once the other answers are {@code urgent}.
   */
  Map<MemberId, MemberStatus> statuses(Predicate<Map<MemberId, MemberStatus>> urgent)
      throws InterruptedException;

  /** The last answers, however old. */
  Map<MemberId, MemberStatus> latest();

  /** Why the member did not answer the last question; empty if it did. */
  String error(MemberId id);

  /** Of a member that is followed. */
  MemberClient client(MemberId id);

  @Override
  void close();
}
