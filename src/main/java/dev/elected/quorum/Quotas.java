package dev.elected.quorum;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Kubernetes' refusals for a ResourceQuota, which only their text tells from others. */
public final class Quotas {
  private static final Pattern EXCEEDED =
      Pattern.compile("exceeded quota: ([^,]+)(?:,.* limited: (\\S*[^\\s.]))?");

  private Quotas() {}

  public static boolean isExceeded(String refusal) {
    return EXCEEDED.matcher(refusal).find();
  }

  /** Whether both refusals name one quota, and a limit that the first names has changed since. */
  public static boolean limitChanged(String earlier, String later) {
    Matcher before = EXCEEDED.matcher(earlier);
    Matcher after = EXCEEDED.matcher(later);
    return before.find()
        && after.find()
        && before.group(1).equals(after.group(1))
        && !limits(after).containsAll(limits(before));
  }

  private static List<String> limits(Matcher refusal) {
    return List.of(Objects.toString(refusal.group(2), "").split(",", -1));
  }
}
