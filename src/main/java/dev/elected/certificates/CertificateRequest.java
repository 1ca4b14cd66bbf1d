package dev.elected.certificates;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The certificates that are wanted of one {@link TrustDomain}.
 *
 * @param names of the servers
 * @param given the user's CA, if there is one
 */
public record CertificateRequest(
    List<String> names,
    Duration lifetime,
    Duration authorityLifetime,
    Optional<CertifiedKey> given) {}
