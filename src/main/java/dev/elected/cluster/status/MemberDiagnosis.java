package dev.elected.cluster.status;

import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.quorum.member.ObservedMember;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Says why members do not serve, in the words of their servers and of Kubernetes. */
record MemberDiagnosis(ClusterSnapshot snapshot, ClusterRecord record) {
  /** A condition's message has room for this, and for the way out after it. */
  private static final int LONGEST = 550;

  /** A sentence for each cause among these members. */
  String of(List<ObservedMember> members) {
    Map<String, List<String>> podsByCause = new LinkedHashMap<>();
    for (ObservedMember member : members) {
      if (!member.serves()) {
        podsByCause
            .computeIfAbsent(causeOf(member), unused -> new ArrayList<>())
            .add(record.podName(snapshot.names(), member.id()));
      }
    }
    return podsByCause.entrySet().stream()
        .map(cause -> String.join(", ", cause.getValue()) + ": " + cause.getKey())
        .map(text -> sentence(text, LONGEST / podsByCause.size()))
        .collect(Collectors.joining(" "));
  }

  private String causeOf(ObservedMember member) {
    if (member.pod().isEmpty()) {
      return member.podRefused() ? member.error() : "it has no pod yet";
    }
    if (snapshot.nodeIsLost(member)) {
      return member.fault().orElse("its node does not answer");
    }
    if (member.terminating()) {
      return "its pod is stopping";
    }
    if (member.status().isPresent()) {
      return "it runs, and follows no leader";
    }
    if (member.fault().isPresent() || member.runningFor().isEmpty()) {
      return member.fault().orElse("its container has not started");
    }
    return (member.podReady()
            ? "it is Ready, and does not answer the operator"
            : "it runs, and does not answer")
        + (member.error().isEmpty() ? "" : " (" + member.error() + ")");
  }

  /** Cut to that length if need be, and with one full stop. */
  static String sentence(String text, int longest) {
    if (text.isBlank()) {
      return "";
    }
    return text.length() > longest
        ? text.substring(0, longest) + "..."
        : text.strip().replaceFirst("(?<!\\.)$", ".");
  }
}
