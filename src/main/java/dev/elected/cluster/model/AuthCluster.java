package dev.elected.cluster.model;

import dev.elected.api.cluster.Auth;
import dev.elected.certificates.UserCertificates;
import dev.elected.engine.MemberClient;
import dev.elected.engine.RootLogin;
import dev.elected.kube.Owner;
import java.util.Optional;

/**
 * What the users of a cluster with {@code spec.auth} need to know of it.
 *
 * @param data differs whenever the cluster's data may have gone back
 * @param leader absent while there is none
 * @param certificates absent unless the members ask clients for one
 * @param loginSet to be called after each
 */
public record AuthCluster(
    Owner owner,
    String data,
    Auth auth,
    boolean loginsInForce,
    Binding binding,
    RootLogin root,
    Optional<MemberClient> leader,
    Optional<UserCertificates> certificates,
    Runnable loginSet) {}
