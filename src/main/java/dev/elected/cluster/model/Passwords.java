package dev.elected.cluster.model;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.Auth;
import dev.elected.engine.LoginProvider;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/** Makes passwords, and judges those that people give. */
public final class Passwords {
  /** Its key in a Secret. */
  public static final String KEY = "password";

  private static final int LONGEST = 1024;

  private Passwords() {}

  /** It needs no quoting anywhere. */
  public static String generate() {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  /** Why it would not be the password that its author meant, or would not work. */
  public static Optional<String> flaw(String password, LoginProvider engine) {
    if (password.length() > LONGEST) {
      return Optional.of("the password is longer than " + LONGEST + " characters");
    }
    return password.matches("[^\\s\\uFEFF](.*\\S)?") && !password.contains("\uFFFD")
        ? engine.passwordFlaw(password)
        : Optional.of(
            "the password has a line break, or a space or invisible character at an end, which would become part of it; or it is not UTF-8. Make it with kubectl create secret --from-literal, or echo -n");
  }

  /** The value that a field of a spec names. Throws a {@link Refusal} if there is none. */
  public static String in(
      Optional<Map<String, String>> secret, Auth.SecretKey source, String field) {
    String given =
        secret
            .orElseThrow(() -> Refusal.secret(field, source.name(), "it does not exist"))
            .getOrDefault(source.key(), "");
    if (given.isEmpty()) {
      throw Refusal.secret(field, source.name(), "it has nothing under the key " + source.key());
    }
    return given;
  }
}
