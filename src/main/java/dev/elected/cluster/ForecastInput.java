package dev.elected.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.api.ClusterSpec;
import dev.elected.api.ElectedCluster;
import dev.elected.api.Tls;
import dev.elected.backup.Timetable;
import dev.elected.engine.Engine;
import dev.elected.engine.Engines;
import dev.elected.engine.Release;
import dev.elected.quorum.Layout;
import dev.elected.quorum.MemberId;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Stands in for {@link SpecJudge} where there are no Secrets and no API server. What the operator
 * alone knows, such as its registry and its passwords, is taken to be as in the last revision.
 */
record ForecastInput(Subject subject) {

  @SuppressWarnings("NullAway") // Nothing that a forecast calls reaches the API server.
  ForecastInput(ElectedCluster resource, JsonNode pods, JsonNode claims) {
    this(
        new Subject(
            resource,
            Names.of(resource),
            Engines.named(resource.getSpec().engine()),
            null,
            inventory(pods, claims),
            List.of(),
            Instant.now()));
  }

  private static Inventory inventory(JsonNode pods, JsonNode claims) {
    Map<MemberId, Pod> podsById = new TreeMap<>();
    byMember(pods, Pod.class).forEach((id, own) -> podsById.put(id, own.get(0)));
    return new Inventory(podsById, byMember(claims, PersistentVolumeClaim.class));
  }

  private static <T extends HasMetadata> Map<MemberId, List<T>> byMember(
      JsonNode list, Class<T> type) {
    Map<MemberId, List<T>> found = new TreeMap<>();
    for (JsonNode item : list.path("items")) {
      T object = Json.MAPPER.convertValue(item, type);
      MemberId.parse(Inventory.nameOf(object).replaceFirst(".*-", ""))
          .ifPresent(id -> found.computeIfAbsent(id, unused -> new ArrayList<>()).add(object));
    }
    return found;
  }

  ClusterRecord record() {
    return ClusterRecord.in(subject.resource().getStatus())
        .or(() -> keptIdentity().map(kept -> ClusterRecord.recovered(kept, new TreeMap<>())))
        .orElseGet(() -> ClusterRecord.unfounded(subject.names().uid()));
  }

  private Optional<Identity> keptIdentity() {
    Optional<Identity> kept =
        subject.inventory().allClaims().stream()
            .flatMap(claim -> Identity.on(claim).stream())
            .max(Comparator.comparingLong(Identity::sequence));
    if (kept.isPresent() && !kept.get().engine().equals(subject.engine().name())) {
      throw Names.conflict(
          "The claims hold the data of an earlier " + kept.get().engine() + " cluster");
    }
    return kept;
  }

  /** Throws what the operator would refuse the spec with, and returns what else is worth saying. */
  List<String> check(ClusterRecord record) {
    ClusterSpec spec = spec();
    Engine engine = subject.engine();
    engine.checkRelease(Revision.releaseOf(spec), Release.parse(record.version()));
    SpecJudge.checkPreferredLeader(spec, engine);
    if (spec.backup() != null) {
      Timetable.check(spec.backup());
    }
    var sizes = new ClaimSizes(subject, spec.storage());
    sizes.check();
    var blueprint = revision(record).blueprint(record.site(subject.names()));
    engine.checkManageable(blueprint);
    engine.container(blueprint);
    engine.files(blueprint, Layout.of(record.ledger()));

    List<String> notes = new ArrayList<>();
    if (record.accepted().isEmpty() && record.ledger().founders() > 0) {
      notes.add("The claims of an earlier cluster are kept, so it starts with their data.");
    }
    if (!sizes.growing().isEmpty()) {
      notes.add("The claims " + sizes.growing() + " grow in place.");
    }
    if (spec.replicas() % 2 == 0) {
      notes.add(
          "%d members tolerate no more failures than %d."
              .formatted(spec.replicas(), spec.replicas() - 1));
    }
    if (needsNewCertificates(record)) {
      notes.add("The certificates change. A new CA takes more rounds of restarts than are shown.");
    }
    return notes;
  }

  Intent intent(ClusterRecord record) {
    Revision revision = revision(record);
    return new Intent(
        record.with(revision).withGoodRevisionOr(revision.name()),
        spec(),
        revision.name(),
        Optional.empty());
  }

  private Revision revision(ClusterRecord record) {
    Optional<Revision> last =
        record.accepted().map(accepted -> record.revisions().get(accepted.revision()));
    boolean upstream =
        record.accepted().map(accepted -> accepted.spec().image()).orElse("").isEmpty();
    Revision plain =
        Revision.of(
            spec(),
            subject.engine(),
            last.filter(unused -> upstream).map(this::registryOf).orElse(""),
            record.restartToken(),
            last.map(Revision::credential).orElse(""));
    int level = record.levelFor(spec());
    if (level == 0) {
      return plain;
    }
    Optional<Revision.Secured> kept =
        last.map(Revision::tls).filter(unused -> !needsNewCertificates(record));
    return plain.secured(
        level,
        spec().tls(),
        kept.map(Revision.Secured::certificates).orElse("new"),
        kept.map(Revision.Secured::expiresAt).orElse(0L));
  }

  private boolean needsNewCertificates(ClusterRecord record) {
    Tls after = spec().tls();
    return after != null
        && record
            .accepted()
            .map(accepted -> accepted.spec().tls())
            .filter(
                before ->
                    !Objects.equals(before.caSecretRef(), after.caSecretRef())
                        || !Objects.equals(before.dnsNames(), after.dnsNames()))
            .isPresent();
  }

  private String registryOf(Revision last) {
    String upstream = subject.engine().image(Release.parse(last.version()).orElseThrow());
    String path = upstream.substring(upstream.indexOf('/'));
    return last.image().endsWith(path)
        ? last.image().substring(0, last.image().length() - path.length())
        : "";
  }

  private ClusterSpec spec() {
    return subject.resource().getSpec();
  }
}
