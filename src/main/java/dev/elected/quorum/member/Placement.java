package dev.elected.quorum.member;

import java.util.List;
import java.util.Optional;

/**
 * Where the pod of a member that is about to get new disks should go. A volume stays where its
 * first pod ran, so this counts only until that pod is made.
 *
 * @param relieves the voter that is to leave once this member votes. With the two in one place, the
 *     voters that stay are spread as before
 * @param companions those with which it may share a node, whatever the pods' rules say: a spare and
 *     the member that it stands in for both vote only for a moment
 */
public record Placement(
    MemberId member,
    Optional<String> node,
    Optional<MemberId> relieves,
    List<MemberId> companions) {}
