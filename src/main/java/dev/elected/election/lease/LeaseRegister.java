package dev.elected.election.lease;

import static java.time.ZoneOffset.UTC;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.connect.JsonApi;
import dev.elected.election.Register;
import dev.elected.election.StoreException;
import dev.elected.support.Json;
import dev.elected.support.Repeating;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A text in an annotation of a Kubernetes Lease. */
public final class LeaseRegister implements Register {
  private static final DateTimeFormatter MICRO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(UTC);

  private final JsonApi api;
  private final LeaseWatcher watcher;
  private final String namespace;
  private final String leases;
  private final String name;
  private final ObjectNode ownMetadata;
  private volatile JsonNode lastMetadata = Json.object();

  /** With {@code ownMetadata} for a Lease that has to be made, and by which one is recognised. */
  public LeaseRegister(
      JsonApi api, LeaseWatcher watcher, String namespace, String name, ObjectNode ownMetadata) {
    this.api = api;
    this.watcher = watcher;
    this.namespace = namespace;
    this.leases = path(namespace);
    this.name = name;
    this.ownMetadata = ownMetadata;
  }

  public static String path(String namespace) {
    return "/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases";
  }

  @Override
  public Value read() {
    try {
      JsonApi.Reply reply = api.call("GET", leases + "/" + name, null);
      return reply.status() == 404 ? Value.MISSING : value(reply.json());
    } catch (IOException e) {
      throw new StoreException("Lease " + name, e);
    }
  }

  @Override
  public Optional<Value> replace(String version, String text) {
    return replace(version, text, Json.object());
  }

  Optional<Value> replace(String version, String text, ObjectNode spec) {
    ObjectNode lease = Json.object().put("apiVersion", "coordination.k8s.io/v1");
    lease.put("kind", "Lease").set("metadata", metadata(version, text));
    lease.set("spec", spec.put("renewTime", MICRO_TIME.format(Instant.now())));
    try {
      // A PUT makes a missing Lease, and unlike a POST can be allowed for one name only.
      JsonApi.Reply reply = api.call("PUT", leases + "/" + name, lease);
      boolean exists = reply.status() == 422 && reply.text().contains("metadata.resourceVersion");
      return reply.status() == 409 || exists ? Optional.empty() : Optional.of(value(reply.json()));
    } catch (IOException e) {
      throw new StoreException("Lease " + name, e);
    }
  }

  @Override
  public Repeating watch(Consumer<Value> changes) {
    var again = new AtomicBoolean();
    return Repeating.start(
        "watch " + name,
        Duration.ofMillis(500),
        () -> {
          // A watch does not tell of a deletion before it, and a holder that renews reads nothing.
          if (again.getAndSet(true)) {
            changes.accept(read());
          }
          watcher.follow(
              namespace,
              name,
              lease -> changes.accept(lease.map(this::value).orElse(Value.MISSING)));
        });
  }

  @Override
  public void delete() {
    if (read().equals(Value.MISSING)) {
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

  private ObjectNode metadata(String version, String text) {
    ObjectNode metadata = ownMetadata.deepCopy().put("name", name);
    ObjectNode ownLabels = metadata.withObjectProperty("labels");
    if (!version.isEmpty()) {
      JsonNode last = lastMetadata;
      for (String kept : List.of("labels", "annotations", "ownerReferences", "finalizers")) {
        if (last.has(kept)) {
          metadata.set(kept, last.get(kept).deepCopy());
        }
      }
      // A watch may select by them.
      metadata.withObjectProperty("labels").setAll(ownLabels);
      // Without the UID, an update of a deleted Lease would succeed by making a new one.
      String[] parts = version.split("/", 2);
      metadata.put("uid", parts[0]).put("resourceVersion", parts[1]);
    }
    metadata.withObjectProperty("annotations").put(LeaseStore.ANNOTATION, text);
    return metadata;
  }

  private Value value(JsonNode lease) {
    JsonNode metadata = lease.path("metadata");
    JsonNode text = metadata.path("annotations").path(LeaseStore.ANNOTATION);
    if (!isOwn(metadata)
        || (text.isMissingNode() && !lease.at("/spec/holderIdentity").asText().isEmpty())) {
      throw new ForeignRecordException(name);
    }
    lastMetadata = ((ObjectNode) metadata).without("managedFields");
    return new Value(
        text.asText(),
        metadata.path("uid").asText() + "/" + metadata.path("resourceVersion").asText());
  }

  /** By its owner if it should have one, and else by its labels. */
  private boolean isOwn(JsonNode metadata) {
    String owner = "/ownerReferences/0/uid";
    return ownMetadata.at(owner).isMissingNode()
        ? metadata.path("labels").properties().containsAll(ownMetadata.path("labels").properties())
        : ownMetadata.at(owner).equals(metadata.at(owner));
  }
}
