package dev.elected.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Proves that a message between agents comes from one that holds the group's key. */
public final class Signature {
  public static final String HEADER = "Elected-Signature";

  private Signature() {}

  public static String ofRequest(byte[] key, String path, String body) {
    return sign(key, "request\n" + path + "\n" + body);
  }

  /** It covers the request, so an old answer cannot pass for that of a new one. */
  public static String ofAnswer(byte[] key, String requestSignature, String answer) {
    return sign(key, "answer\n" + requestSignature + "\n" + answer);
  }

  public static boolean same(String one, String other) {
    return MessageDigest.isEqual(one.getBytes(UTF_8), other.getBytes(UTF_8));
  }

  private static String sign(byte[] key, String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
