package dev.elected.engine.data;

import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Release;
import dev.elected.quorum.member.MemberId;
import java.util.List;

/**
 * One member's disk, and the cluster of one that it is to found.
 *
 * @param peerUrl how its peers know the member: etcd's peer URL, or ZooKeeper's server line
 * @param token the same for every try of one restore or recovery, and for no other
 * @param lastTerm the highest term that the cluster is known to have had, or 0
 * @param features the {@code Engine.dataFeatures} of the new cluster
 * @param sourceWriter a running pod that can write to the claim which is restored from; or empty
 */
public record RestoreTarget(
    String engine,
    Release release,
    String engineImage,
    String operatorImage,
    ClusterAddresses addresses,
    MemberId member,
    boolean logDisk,
    String peerUrl,
    String token,
    long lastTerm,
    List<String> features,
    String sourceWriter) {}
