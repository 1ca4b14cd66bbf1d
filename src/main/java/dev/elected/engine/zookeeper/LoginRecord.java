package dev.elected.engine.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.elected.engine.Login;
import dev.elected.support.Sha256;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The znode of one user, as the servers read it: see {@code dev.elected.zookeeper.User}. SASL needs
 * the password itself, so that is encrypted, with a key that no backup holds.
 */
final class LoginRecord {
  private static final String FORMAT = "v1";
  private static final int NONCE = 12;

  /** It stays, so that an ACL which names the user does not let its last password in. */
  static final byte[] REVOKED = text("", "", "Revoked", "", "");

  private LoginRecord() {}

  static byte[] of(Login login, String key) {
    return text(
        login.owner(),
        login.stamp(key),
        login.access().title(),
        login.path(),
        login.password().isEmpty() ? "" : encrypt(login.password(), key));
  }

  private static byte[] text(String... fields) {
    return (FORMAT + "\n" + String.join("\n", fields)).getBytes(UTF_8);
  }

  /** What the operator needs to know of a login that is not revoked. */
  record Fields(String owner, String stamp, String path) {}

  static Optional<Fields> read(byte[] record) throws IOException {
    String[] lines = new String(record, UTF_8).split("\n", -1);
    if (lines[0].matches("v[0-9]+") && !lines[0].equals(FORMAT)) {
      throw new IOException("a later release of the operator wrote the users' records");
    }
    return lines.length < 6 || lines[3].equals("Revoked")
        ? Optional.empty()
        : Optional.of(new Fields(lines[1], lines[2], lines[4]));
  }

  private static String encrypt(String password, String key) {
    byte[] nonce = new byte[NONCE];
    new SecureRandom().nextBytes(nonce);
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(
          Cipher.ENCRYPT_MODE,
          new SecretKeySpec(Sha256.digest().digest(key.getBytes(UTF_8)), "AES"),
          new GCMParameterSpec(128, nonce));
      return Base64.getEncoder()
          .encodeToString(Bytes.concat(nonce, cipher.doFinal(password.getBytes(UTF_8))));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has this cipher", e);
    }
  }
}
