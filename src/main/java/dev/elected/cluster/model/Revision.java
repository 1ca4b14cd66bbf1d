package dev.elected.cluster.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.Tls;
import dev.elected.engine.AuthMode;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.Encryption;
import dev.elected.engine.Engine;
import dev.elected.engine.Release;
import dev.elected.engine.ServerConfig;
import dev.elected.engine.Settings;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.Quantity;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The part of a spec whose change restarts members. Its name is a digest of these inputs and not of
 * the generated pod, so that a new release of the operator restarts nobody. A field that is added
 * later must be absent from the JSON at its default.
 *
 * @param logDisk shapes no pod, and stays as it is: the ledger says who has a log disk
 * @param credential tells one generated password from another
 * @param loginCertificate tells one {@link LoginCertificate} from another; absent if the pod has
 *     none
 * @param platformUser true if the platform, and not the operator, picks the user and group
 * @param auth absent where the servers' files say nothing of logins
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@RecordBuilder
public record Revision(
    String version,
    String image,
    @Nullable SortedMap<String, JsonNode> config,
    @Nullable List<String> jvmOptions,
    ClusterSpec.Resources resources,
    @Nullable ObjectNode podTemplate,
    boolean logDisk,
    @Nullable String restartToken,
    @Nullable String credential,
    @Nullable Secured tls,
    @Nullable String loginCertificate,
    @Nullable Boolean platformUser,
    @Nullable AuthMode auth)
    implements RevisionBuilder.With {

  /**
   * A revision's part in TLS.
   *
   * @param certificates their {@link Certificates#stamp}
   */
  public record Secured(Encryption encryption, String certificates, long expiresAt) {}

  private static final ClusterSpec.Resources DEFAULT_RESOURCES =
      new ClusterSpec.Resources(
          Map.of("cpu", new Quantity("100m"), "memory", new Quantity("256Mi")), null);

  public static Revision of(
      ClusterSpec spec, Engine engine, String registry, String restartToken, String credential) {
    Release release = releaseOf(spec);
    ObjectNode podTemplate = spec.podTemplate();
    return new Revision(
        release.toString(),
        spec.image() == null || spec.image().isEmpty()
            ? mirrored(engine.image(release), registry)
            : spec.image(),
        spec.config() == null ? null : Settings.read(spec.config()),
        spec.jvmOptions(),
        resourcesOf(spec),
        podTemplate == null || podTemplate.isEmpty() ? null : podTemplate,
        spec.storage().log() != null,
        restartToken,
        credential,
        null,
        null,
        null,
        null);
  }

  /** On the way back to plaintext the spec has no TLS settings, and the port is open anyway. */
  public Revision secured(
      int level, @Nullable Tls given, boolean clientsFirst, String stamp, long expiresAt) {
    var encryption =
        new Encryption(
            level,
            given != null && given.clientAuth().equals("Required"),
            given != null && given.plaintext().equals("Allow"),
            /* membersOnly= */ false,
            clientsFirst);
    return withTls(new Secured(encryption, stamp, expiresAt));
  }

  public boolean hasPlatformUser() {
    return Boolean.TRUE.equals(platformUser);
  }

  public boolean hasLoginCertificate() {
    return loginCertificate != null;
  }

  /** Whether a password would reach a pod of this revision unencrypted. */
  public boolean takesPlaintextOnly() {
    return !hasLoginCertificate() && !encryption().takesTls();
  }

  public Encryption encryption() {
    return tls == null ? Encryption.NONE : tls.encryption();
  }

  public static Release releaseOf(ClusterSpec spec) {
    return Release.parse(spec.version())
        .orElseThrow(
            () -> Refusal.invalid("spec.version must be a full release number such as 3.9.4."));
  }

  private static String mirrored(String image, String registry) {
    return registry.isEmpty()
        ? image
        : registry.replaceAll("/+$", "") + image.substring(image.indexOf('/'));
  }

  private static ClusterSpec.Resources resourcesOf(ClusterSpec spec) {
    ClusterSpec.Resources given = requireNonNullElse(spec.resources(), DEFAULT_RESOURCES);
    boolean none = orNone(given.requests()).isEmpty() && orNone(given.limits()).isEmpty();
    return none ? DEFAULT_RESOURCES : given;
  }

  public String name() {
    return CanonicalJson.digest(this).substring(0, 10);
  }

  public ServerConfig serverConfig(ClusterAddresses addresses) {
    return new ServerConfig(
        addresses,
        Release.parse(version).orElseThrow(),
        requireNonNullElse(config, new TreeMap<>()),
        requireNonNullElse(jvmOptions, List.of()),
        memory(resources.requests()),
        memory(resources.limits()),
        encryption(),
        hasLoginCertificate(),
        requireNonNullElse(auth, AuthMode.OFF));
  }

  private static OptionalLong memory(@Nullable Map<String, Quantity> amounts) {
    Quantity memory = orNone(amounts).get("memory");
    return memory == null
        ? OptionalLong.empty()
        : OptionalLong.of(memory.getNumericalAmount().longValue());
  }

  public static <T> Map<String, T> orNone(@Nullable Map<String, T> map) {
    return requireNonNullElse(map, Map.of());
  }
}
