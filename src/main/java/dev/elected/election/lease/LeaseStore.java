package dev.elected.election.lease;

import static java.time.ZoneOffset.UTC;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.connect.JsonApi;
import dev.elected.election.LeaderRecord;
import dev.elected.election.Store;
import dev.elected.election.StoreException;
import dev.elected.election.Stored;
import dev.elected.support.Json;
import dev.elected.support.Repeating;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The record in an annotation of a Kubernetes Lease, whose own fields repeat it for people. */
public final class LeaseStore implements Store {
  public static final String ANNOTATION = "elected.dev/record";
  private static final DateTimeFormatter MICRO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(UTC);

  private final JsonApi api;
  private final String leases;
  private final String name;
  private final ObjectNode ownMetadata;
  private volatile JsonNode lastMetadata = Json.object();

  /** With {@code ownMetadata}, such as an owner, for the Lease when it has to be made. */
  public LeaseStore(JsonApi api, String namespace, String name, ObjectNode ownMetadata) {
    this.api = api;
    this.leases = "/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases";
    this.name = name;
    this.ownMetadata = ownMetadata;
  }

  @Override
  public Stored read() {
    try {
      JsonApi.Reply reply = api.call("GET", leases + "/" + name, null);
      return reply.status() == 404 ? Stored.MISSING : stored(reply.json());
    } catch (IOException e) {
      throw new StoreException("Lease " + name, e);
    }
  }

  @Override
  public Optional<Stored> replace(Stored expected, LeaderRecord next) {
    try {
      // A PUT makes a missing Lease, and unlike a POST can be allowed for one name only.
      JsonApi.Reply reply = api.call("PUT", leases + "/" + name, lease(expected, next));
      boolean exists = reply.status() == 422 && reply.text().contains("metadata.resourceVersion");
      return reply.status() == 409 || exists ? Optional.empty() : Optional.of(stored(reply.json()));
    } catch (IOException e) {
      throw new StoreException("Lease " + name, e);
    }
  }

  @Override
  public Repeating watch(Consumer<Stored> changes) {
    String path = leases + "?watch=true&timeoutSeconds=300&fieldSelector=metadata.name%3D" + name;
    Consumer<JsonNode> events =
        event -> {
          switch (event.path("type").asText()) {
            case "ADDED", "MODIFIED" -> changes.accept(stored(event.path("object")));
            case "DELETED" -> changes.accept(Stored.MISSING);
            default -> {}
          }
        };
    return Repeating.start(
        "watch " + name, Duration.ofMillis(500), () -> api.stream("GET", path, null, events));
  }

  @Override
  public void delete() {
    if (read().missing()) {
      return;
    }
    ObjectNode options = Json.object();
    options.putObject("preconditions").set("uid", lastMetadata.path("uid"));
    try {
      JsonApi.Reply reply = api.call("DELETE", leases + "/" + name, options);
      if (reply.status() != 404) {
        reply.json();
      }
    } catch (IOException e) {
      throw new StoreException("Lease " + name, e);
    }
  }

  private ObjectNode lease(Stored expected, LeaderRecord next) {
    ObjectNode metadata = ownMetadata.deepCopy().put("name", name);
    if (!expected.missing()) {
      JsonNode last = lastMetadata;
      for (String kept : List.of("labels", "annotations", "ownerReferences", "finalizers")) {
        if (last.has(kept)) {
          metadata.set(kept, last.get(kept).deepCopy());
        }
      }
      // Without the UID, an update of a deleted Lease would succeed by making a new one.
      String[] version = expected.version().split("/", 2);
      metadata.put("uid", version[0]).put("resourceVersion", version[1]);
    }
    metadata.withObjectProperty("annotations").put(ANNOTATION, next.encode());
    ObjectNode lease = Json.object().put("apiVersion", "coordination.k8s.io/v1");
    lease.put("kind", "Lease").set("metadata", metadata);
    ObjectNode spec = lease.putObject("spec").put("holderIdentity", next.holder().identity());
    spec.put("leaseTransitions", (int) Math.min(next.term(), Integer.MAX_VALUE));
    spec.put("renewTime", MICRO_TIME.format(Instant.now()));
    if (next.holder().leaseMillis() > 0) {
      spec.put("leaseDurationSeconds", (next.holder().leaseMillis() + 999) / 1000);
    }
    return lease;
  }

  private Stored stored(JsonNode lease) {
    JsonNode metadata = lease.path("metadata");
    JsonNode owner = ownMetadata.at("/ownerReferences/0/uid");
    JsonNode text = metadata.path("annotations").path(ANNOTATION);
    boolean otherOwner =
        !owner.isMissingNode() && !owner.equals(metadata.at("/ownerReferences/0/uid"));
    if (otherOwner
        || (text.isMissingNode() && !lease.at("/spec/holderIdentity").asText().isEmpty())) {
      throw new ForeignRecordException("the Lease " + name + " belongs to something else");
    }
    lastMetadata = metadata;
    return new Stored(
        text.isMissingNode() ? LeaderRecord.BLANK : LeaderRecord.decode(text.asText()),
        metadata.path("uid").asText() + "/" + metadata.path("resourceVersion").asText());
  }
}
