package dev.elected.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Set;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;

/** One login, read from the record that the operator's {@code LoginRecord} wrote. */
final class User {
  /** In an ACL, it stands for every user whose path has the znode. */
  static final String ANY = "@users";

  private static final int NONCE = 12;

  private final String name;
  private final String access;
  private final String path;
  private final String password;
  private final String digest;

  private User(String name, String access, String path, String password, String digest) {
    this.name = name;
    this.access = access;
    this.path = path;
    this.password = password;
    this.digest = digest;
  }

  /** Nobody can log in as this one. */
  static User revoked(String name) {
    return new User(name, "Revoked", "", "", "");
  }

  /** The lines are the format, the owner, a stamp, the access, the path and the password. */
  static User read(String name, byte[] record, Path keyFile)
      throws IOException, GeneralSecurityException {
    String[] lines = new String(record, UTF_8).split("\n", -1);
    if (lines.length < 6
        || !lines[0].equals("v1")
        || !Set.of("Root", "ReadWrite", "Read").contains(lines[3])) {
      return revoked(name);
    }
    String password = lines[5].isEmpty() ? "" : decrypt(lines[5], keyFile);
    String digest = DigestAuthenticationProvider.generateDigest(name + ":" + password);
    return new User(name, lines[3], lines[4], password, digest);
  }

  private static String decrypt(String text, Path keyFile)
      throws IOException, GeneralSecurityException {
    byte[] sealed = Base64.getDecoder().decode(text);
    byte[] key = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(keyFile));
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        Cipher.DECRYPT_MODE,
        new SecretKeySpec(key, "AES"),
        new GCMParameterSpec(128, sealed, 0, NONCE));
    return new String(cipher.doFinal(sealed, NONCE, sealed.length - NONCE), UTF_8);
  }

  /** Empty unless it logs in with one. */
  String password() {
    return password;
  }

  /** Whether that identity, which has this user's name, proves the login as it is now. */
  boolean isProvedBy(Id id) {
    switch (id.getScheme()) {
      case "x509":
        return password.isEmpty() && !access.equals("Revoked");
      case "digest":
        return !password.isEmpty()
            && MessageDigest.isEqual(digest.getBytes(UTF_8), id.getId().getBytes(UTF_8));
      default:
        return !password.isEmpty();
    }
  }

  boolean isRoot() {
    return access.equals("Root");
  }

  /** The most that it may do to that znode, whatever the ACL says. */
  int permissionsOn(String znode) {
    if (!isWithin(znode, path)) {
      return 0;
    } else if (access.equals("Read")) {
      return Perms.READ;
    }
    // A sequential znode is checked before it gets its number, and would land beside the path.
    return znode.equals(path) ? Perms.ALL & ~Perms.CREATE & ~Perms.DELETE : Perms.ALL;
  }

  /** By name alone, so that a user keeps its znodes through a change of password. */
  boolean isMeantBy(ACL entry) {
    String named = Users.nameIn(entry.getId());
    return entry.getId().getScheme().equals("world") || named.equals(name) || named.equals(ANY);
  }

  static boolean isWithin(String znode, String top) {
    return top.equals("/") || znode.equals(top) || znode.startsWith(top + "/");
  }
}
