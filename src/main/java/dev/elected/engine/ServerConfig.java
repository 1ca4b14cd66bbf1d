package dev.elected.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.Refusal;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;

/**
 * All that shapes a server's process and files. Sizes are in bytes.
 *
 * @param settings from {@link Settings#read}
 * @param loginTls a plain client port also takes TLS, with the files login.* among the verifiers
 */
public record ServerConfig(
    ClusterAddresses addresses,
    Release release,
    SortedMap<String, JsonNode> settings,
    List<String> jvmOptions,
    OptionalLong memoryRequest,
    OptionalLong memoryLimit,
    Encryption encryption,
    boolean loginTls,
    AuthMode auth) {

  /** Where {@link Engine#files} appear. */
  public static final String FILES = "/etc/elected";

  /** The volume that is mounted there. */
  public static final String FILES_VOLUME = "files";

  /** Where {@link Engine#verifiers} appear. */
  public static final String VERIFIERS = "/etc/elected-verifiers";

  /** Where the file users-key appears, unless {@code auth} is off. */
  public static final String USERS = "/etc/elected-users";

  public static final String DATA = "/data";
  public static final String LOG = "/log";

  /** The environment variable that holds the pod's name. */
  public static final String POD_NAME = "POD_NAME";

  public void refuseJvmOptions(String engine) {
    if (!jvmOptions.isEmpty()) {
      throw Refusal.invalid("spec.jvmOptions is set, and " + engine + " runs no JVM. Remove it.");
    }
  }
}
