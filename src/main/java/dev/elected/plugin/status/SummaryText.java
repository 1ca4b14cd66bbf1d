package dev.elected.plugin.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.kubectl.ResourceKind;
import dev.elected.plugin.output.Table;
import dev.elected.plugin.output.Terminal.Tone;
import dev.elected.plugin.output.Times;
import java.time.Instant;

/** A {@link Summary} for a person: who leads, what is wrong, and what to do. */
public record SummaryText(JsonNode summary, Instant now) {

  public String text() {
    Table facts = new Table();
    boolean troubled = summary.has("degraded") || summary.has("stalled");
    Tone calm = summary.path("ready").asBoolean() ? Tone.GOOD : Tone.BUSY;
    facts.add(troubled ? Tone.BAD : calm, "State:", at("/state"));
    facts.add(summary.has("leader") ? Tone.PLAIN : Tone.BAD, "Leader:", leader());
    if (summary.has("lastTerm")) {
      String when =
          " (%s, %s)"
              .formatted(at("/lastTerm/reason"), Times.relative(at("/lastTerm/endTime"), now));
      facts.add(Tone.PLAIN, "Before:", at("/lastTerm/message") + when);
    }
    if (summary.has("voters")) {
      facts.add(Tone.PLAIN, "Quorum:", quorum());
    }
    if (!at("/activity/reason").matches("|Settled|Elected")
        && !at("/activity/reason").equals(at("/stalled/reason"))) {
      facts.add(Tone.BUSY, "Operator:", finding("activity"));
    }
    if (summary.has("migration")) {
      boolean complete = at("/migration/phase").equals("Complete");
      facts.add(
          Tone.BUSY,
          "Migration:",
          at("/migration/phase") + (complete ? ". " + at("/migration/nextStep") : ""));
    }
    if (summary.has("degraded")) {
      facts.add(Tone.BAD, "Degraded:", finding("degraded"));
    }
    if (summary.has("stalled")) {
      facts.add(Tone.BAD, "Stalled:", finding("stalled"));
    }
    if (isCluster()) {
      facts.add(Tone.PLAIN, "Backup:", backup());
    }
    if (at("/backup/lastFailure/completionTime").compareTo(at("/backup/lastSuccess/completionTime"))
        > 0) {
      facts.add(
          Tone.BAD, "Failed:", backup("lastFailure") + ": " + at("/backup/lastFailure/message"));
    }
    if (!at("/tls/expiryTime").isEmpty()) {
      facts.add(Tone.PLAIN, "TLS:", "first expiry " + Times.relative(at("/tls/expiryTime"), now));
    }
    summary.path("warnings").forEach(warning -> facts.add(Tone.BUSY, "Warning:", warning.asText()));
    return Tone.STRONG.paint(heading()) + "\n" + facts + "\n\n" + members();
  }

  private String heading() {
    String sort = isCluster() ? at("/engine") + " " + at("/version") : at("/mode") + " mode";
    return "%s %s/%s (%s)".formatted(at("/kind"), at("/namespace"), at("/name"), sort.strip());
  }

  private String leader() {
    String term = "term " + summary.path("term").asLong();
    if (summary.path("incarnation").asInt() > 1) {
      term += " of incarnation " + at("/incarnation");
    }
    return summary.has("leader")
        ? "%s, %s, elected %s"
            .formatted(at("/leader/podName"), term, Times.relative(at("/leader/electedTime"), now))
        : "none; last " + term;
  }

  private String quorum() {
    int tolerated = summary.path("failuresTolerated").asInt();
    return "%s of %s voters ready; tolerates %d %s"
        .formatted(
            at("/readyVoters"), at("/voters"), tolerated, tolerated == 1 ? "failure" : "failures");
  }

  private String backup() {
    return summary.at("/backup").has("lastSuccess") ? backup("lastSuccess") : "none";
  }

  private String backup(String which) {
    String entry = "/backup/" + which;
    return at(entry + "/name") + ", " + Times.relative(at(entry + "/completionTime"), now);
  }

  private Table members() {
    Table table = new Table();
    table.add(
        Tone.STRONG,
        "ID",
        "POD",
        "ROLE",
        isCluster() ? "READY" : "ELIGIBLE",
        "STATUS",
        "RESTARTS",
        "NODE",
        isCluster() ? "LAG" : "NOTE");
    for (JsonNode member : summary.path("members")) {
      boolean ready = member.path("ready").asBoolean();
      Tone serving = member.path("role").asText().equals("Leader") ? Tone.GOOD : Tone.PLAIN;
      table.add(
          ready ? serving : Tone.BUSY,
          cell(member, "id"),
          cell(member, "podName"),
          cell(member, "role"),
          ready ? "yes" : "no",
          cell(member, "pod"),
          cell(member, "restarts"),
          cell(member, "node"),
          cell(member, isCluster() ? "lag" : "message"));
    }
    return table;
  }

  private static String cell(JsonNode member, String field) {
    String text = member.path(field).asText();
    return text.isEmpty() ? "-" : text;
  }

  private String finding(String field) {
    return at("/" + field + "/reason") + ": " + at("/" + field + "/message");
  }

  private boolean isCluster() {
    return at("/kind").equals(ResourceKind.CLUSTER.title());
  }

  private String at(String pointer) {
    return summary.at(pointer).asText();
  }
}
