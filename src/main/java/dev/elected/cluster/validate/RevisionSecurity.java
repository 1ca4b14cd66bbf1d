package dev.elected.cluster.validate;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.Auth;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.LoginCertificate;
import dev.elected.cluster.model.Revision;
import dev.elected.engine.AuthMode;
import dev.elected.engine.Encryption;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.TlsPhase;
import dev.elected.quorum.member.MaintenanceNeed;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of a revision that follows from {@code spec.tls} and {@code spec.auth}. */
record RevisionSecurity(ClusterSnapshot snapshot, ClusterKeys.Versions keys) {

  /**
   * With {@code spec.auth}, members show each other certificates. Pods that run with it and without
   * TLS are not restarted for that: it begins with their next rollout. A migration leaves them so.
   */
  ClusterRecord withMemberAuthentication(ClusterRecord record, ClusterSpec spec, Revision plain) {
    boolean runsWithout =
        !record.authenticatesMembers()
            && record.ledger().tlsPhase().equals(TlsPhase.PLAIN)
            && (record.ledger().isMigrating()
                || (record.acceptedSpec().map(ClusterSpec::auth).isPresent()
                    && record.revisions().containsKey(plain.name())));
    return record.withAuthenticatesMembers(spec.auth() != null && !runsWithout);
  }

  Revision secure(Revision plain, ClusterSpec spec, ClusterRecord record) {
    int level = record.levelFor(spec);
    if (level == 0) {
      return encryptsLogins(plain, record) ? plain.withLoginCertificate(keys.login()) : plain;
    }
    if (keys.certificates().isEmpty()) {
      String missing =
          "The Secret %s is missing. It is made anew while spec.tls or spec.auth is set and spec.paused is not.";
      String name = snapshot.names().certificates();
      throw keys.refusal().orElse(new Refusal(Reason.SECRET_UNUSABLE, missing.formatted(name)));
    }
    boolean membersOnly =
        spec.tls() == null
            && (spec.auth() != null
                || record
                    .goodRevision()
                    .filter(good -> good.encryption().membersOnly())
                    .isPresent());
    Revision secured =
        membersOnly
            ? plain.withTls(
                new Revision.Secured(
                    Encryption.betweenMembers(level), keys.certificates(), keys.expiresAt()))
            : plain.secured(
                level,
                spec.tls(),
                securesClientsFirst(spec, record, level),
                keys.certificates(),
                keys.expiresAt());
    return withLogins(secured, spec.auth(), level);
  }

  /**
   * Where the old cluster had TLS for its clients alone, the members follow after the migration.
   */
  private static boolean securesClientsFirst(ClusterSpec spec, ClusterRecord record, int level) {
    return spec.tls() != null
        && level < TlsPhase.TOP_LEVEL
        && (record.ledger().isMigrating()
            || record.goodRevision().filter(good -> good.encryption().clientsFirst()).isPresent());
  }

  /** A login is required from the last restart on, by when every user has one that works. */
  private Revision withLogins(Revision revision, @Nullable Auth auth, int level) {
    if (auth == null || !snapshot.engine().loginProvider().orElseThrow().configuresLogins()) {
      return revision;
    }
    return revision.withAuth(
        auth.allowsAnonymous() || level < TlsPhase.TOP_LEVEL
            ? AuthMode.OPTIONAL
            : AuthMode.REQUIRED);
  }

  /**
   * Pods that run without the certificate get it when they next restart, and are not restarted for
   * it.
   */
  private boolean encryptsLogins(Revision without, ClusterRecord record) {
    return LoginCertificate.isNeeded(snapshot.engine())
        && !keys.login().isEmpty()
        && (record.goodRevision().filter(Revision::hasLoginCertificate).isPresent()
            || !record.revisions().containsKey(without.name()));
  }

  /**
   * Where logins are part of the data, only a person turns them off. Until then, the operator,
   * users and groups all go on needing theirs.
   */
  void refuseToDropLoginsInUse(ClusterRecord record, Observation seen) {
    if (snapshot.spec().auth() == null
        && record.loginsInForce()
        && !snapshot.engine().loginProvider().orElseThrow().configuresLogins()
        && Quorum.in(seen)
            .filter(quorum -> quorum.status().needs().contains(MaintenanceNeed.AUTHENTICATION))
            .isEmpty()) {
      throw Refusal.invalid(
          "spec.auth is gone or has no value, and %s still requires logins. Write auth: {} to keep them. To open the cluster to all, run kubectl elected client %s -- auth disable."
              .formatted(snapshot.engine().name(), snapshot.names().name()));
    }
  }

  /** Helm 3 sends a template's bare {@code tls:} or {@code auth:} as a removal, with no trace. */
  void refuseWhatHelmDropped(ClusterSpec spec, ClusterRecord record) {
    if (!snapshot
        .resource()
        .getMetadata()
        .getAnnotations()
        .containsKey("meta.helm.sh/release-name")) {
      return;
    }
    String message =
        "spec.%1$s is gone, which is also what Helm makes of a%2$s %1$s: with no value. Write %1$s: {} to keep it. To turn it off, first set spec.%1$s.%3$s: Allow.";
    if (spec.tls() == null
        && record
            .acceptedSpec()
            .map(ClusterSpec::tls)
            .filter(last -> last.plaintext().equals("Deny"))
            .isPresent()) {
      throw Refusal.invalid(message.formatted("tls", "", "plaintext"));
    }
    if (spec.auth() == null
        && record
            .acceptedSpec()
            .map(ClusterSpec::auth)
            .filter(last -> !last.allowsAnonymous())
            .isPresent()
        && record.goodRevision().map(Revision::auth).equals(Optional.of(AuthMode.REQUIRED))) {
      throw Refusal.invalid(message.formatted("auth", "n", "anonymous"));
    }
  }
}
