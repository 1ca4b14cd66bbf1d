package dev.elected.plugin.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;

/** Standard input and output. Text from a cluster gets here only through {@link #plain}. */
public final class Terminal {
  /** Set by the launcher, since Java cannot tell whether standard output alone is a terminal. */
  public static final boolean STYLED = Boolean.getBoolean("picocli.ansi");

  private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");
  private static final PrintStream OUT = open(FileDescriptor.out);
  private static final PrintStream ERR = open(FileDescriptor.err);

  /** What a colour says. */
  public enum Tone {
    PLAIN(""),
    STRONG("1"),
    GOOD("32"),
    BUSY("33"),
    BAD("31");

    private final String code;

    Tone(String code) {
      this.code = code;
    }

    public String paint(String text) {
      return STYLED && this != PLAIN ? "\033[" + code + "m" + plain(text) + "\033[0m" : plain(text);
    }
  }

  private Terminal() {}

  /** One line that can neither move the cursor nor reorder what is shown. */
  public static String plain(String text) {
    return UNSAFE.matcher(text).replaceAll(" ");
  }

  /** Ends the program once nobody reads, as after {@code | head}. */
  public static void print(String text) {
    OUT.println(text);
    if (OUT.checkError()) {
      System.exit(141);
    }
  }

  public static void redraw(String text) {
    print(STYLED ? "\033[H\033[2J" + text : text + "\n");
  }

  /** Progress and questions go to standard error, which leaves the output fit for a pipe. */
  public static void tell(String text) {
    text.lines().map(Terminal::plain).forEach(ERR::println);
  }

  public static void warn(String text) {
    tell("Warning: " + text);
  }

  /** Throws unless the user types the name. */
  public static void confirm(String name) {
    ERR.print("Type " + name + " to go on: ");
    ERR.flush();
    try {
      String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
      if (answer == null) {
        ERR.println();
        throw new CommandFailure(
            "there was no answer, so nothing was done; --yes skips the question");
      }
      if (!answer.strip().equals(name)) {
        throw new CommandFailure("that is not " + name + ", so nothing was done");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static PrintStream open(FileDescriptor file) {
    return new PrintStream(new FileOutputStream(file), true, UTF_8);
  }
}
