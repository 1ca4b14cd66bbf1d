package dev.elected.candidacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the status of an HTTP/1 response, and the start of its body. */
final class HttpAnswers {
  static final int LONGEST_BODY = 256;
  private static final int LONGEST_LINE = 16 * 1024;
  private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] ([1-5][0-9][0-9])( .*)?");

  private HttpAnswers() {}

  /** Skips interim responses, with which a slow hook may keep its connection alive. */
  static PodHttp.Response read(InputStream in, int wanted) throws IOException {
    PodHttp.Response answer = next(in, wanted);
    while (answer.status() < 200) {
      answer = next(in, wanted);
    }
    return answer;
  }

  private static PodHttp.Response next(InputStream in, int wanted) throws IOException {
    Matcher first = STATUS.matcher(line(in));
    if (!first.matches()) {
      throw new IOException("the answer is not HTTP");
    }
    int status = Integer.parseInt(first.group(1));
    int length = wanted;
    boolean chunked = false;
    for (String header = line(in); !header.isEmpty(); header = line(in)) {
      String plain = header.toLowerCase(Locale.ROOT).replace(" ", "");
      chunked |= plain.equals("transfer-encoding:chunked");
      if (plain.startsWith("content-length:")) {
        length = Math.min(wanted, number(plain.substring("content-length:".length()), 10));
      }
    }
    if (status < 200 || status == 204) {
      return new PodHttp.Response(status, "");
    }
    return new PodHttp.Response(
        status, new String(chunked ? chunks(in, wanted) : in.readNBytes(length), UTF_8));
  }

  private static byte[] chunks(InputStream in, int wanted) throws IOException {
    var body = new ByteArrayOutputStream();
    while (body.size() < wanted) {
      if (body.size() > 0) {
        line(in);
      }
      int size = number(line(in).replaceFirst(";.*", ""), 16);
      if (size == 0) {
        break;
      }
      body.write(in.readNBytes(Math.min(size, wanted - body.size())));
    }
    return body.toByteArray();
  }

  private static int number(String text, int radix) throws IOException {
    try {
      return (int)
          Math.min(
              Integer.MAX_VALUE,
              Integer.toUnsignedLong(Integer.parseUnsignedInt(text.strip(), radix)));
    } catch (NumberFormatException e) {
      throw new IOException("the answer has a length that is no number", e);
    }
  }

  private static String line(InputStream in) throws IOException {
    var line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0 || line.length() == LONGEST_LINE) {
        throw new EOFException("the answer broke off, or has too long a line");
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }
}
