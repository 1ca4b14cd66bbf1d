package dev.elected.engine;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the cause out of the end of a server's log. */
public final class ServerLog {
  private static final int LONGEST_QUOTE = 400;

  /**
   * Java's, Go's and C++'s. The kubelet cuts the first line anywhere, so no rule needs its start.
   */
  private static final Pattern STACK_FRAME =
      Pattern.compile(
          "^\\s|^(goroutine \\d|created by |runtime stack:|\\*\\*\\* )|\\(\\w+\\.java:\\d+\\)$|^\\S*\\.go:\\d+( .*)?$|^\\S*\\(.*\\)$|\\\\n\\\\t");

  private static final Pattern JSON_TRACE = Pattern.compile(",?\"stacktrace\":\".*");
  private static final Pattern JSON_WORDS =
      Pattern.compile("\"(?:msg|error)\":\"((?:[^\"\\\\]|\\\\.)*+)\"");
  private static final Pattern COMPLAINT =
      Pattern.compile("(?i)error|exception|fatal|panic|fail|invalid|unrecognized");
  private static final Pattern ROOT_CAUSE =
      Pattern.compile(
          "^(elected: |Caused by: |panic: |fatal error: |[\\w.$]+(Exception|Error)\\b)|\"level\":\"(fatal|panic)\"");

  private ServerLog() {}

  /** The last two lines that tell most, with no stack frames. */
  public static String lastError(String log) {
    List<String> lines =
        log.lines()
            .map(line -> JSON_TRACE.matcher(line).replaceFirst(""))
            .filter(line -> !line.isBlank() && !STACK_FRAME.matcher(line).find())
            .toList();
    List<String> telling =
        Stream.of(ROOT_CAUSE, COMPLAINT)
            .map(sign -> lines.stream().filter(sign.asPredicate()).toList())
            .filter(found -> !found.isEmpty())
            .findFirst()
            .orElse(lines);
    return telling.subList(Math.max(0, telling.size() - 2), telling.size()).stream()
        .map(ServerLog::words)
        .map(line -> line.substring(0, Math.min(line.length(), LONGEST_QUOTE)))
        .collect(Collectors.joining(" | "));
  }

  /** Without the time and the place in the source, which would change status at every crash. */
  private static String words(String line) {
    String words =
        JSON_WORDS
            .matcher(line)
            .results()
            .map(field -> field.group(1))
            .collect(Collectors.joining(": "));
    return words.isEmpty() ? line : words;
  }
}
