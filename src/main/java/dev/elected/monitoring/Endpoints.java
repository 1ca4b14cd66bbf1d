package dev.elected.monitoring;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.cluster.observe.ReplicationLag;
import dev.elected.election.Campaign;
import dev.elected.kube.MemoryBudget;
import dev.elected.kube.cache.Informers;
import dev.elected.support.Json;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * What the operator serves to the kubelet, to Prometheus and to the kubectl plugin. Only the
 * replica that leads speaks of resources, so that each has one set of series.
 */
@Singleton
final class Endpoints {
  private static final Logger LOG = Logger.getLogger(Endpoints.class);

  /**
   * No NetworkPolicy can name the API server's proxy, so this port is open, and answers only to a
   * resource's UID.
   */
  private static final int LIVE_PORT = 8081;

  private final PrometheusTextFormatWriter format = PrometheusTextFormatWriter.create();
  private final PrometheusRegistry ofReplica = new PrometheusRegistry();
  private final PrometheusRegistry ofResources = new PrometheusRegistry();
  private final Campaign campaign;
  private final StatusMetrics metrics;
  private final ReplicationLag lags;
  private final Informers informers;

  Endpoints(
      Campaign campaign,
      StatusMetrics metrics,
      ReplicationLag lags,
      Informers informers,
      MemoryBudget memory) {
    this.informers = informers;
    this.campaign = campaign;
    this.metrics = metrics;
    this.lags = lags;
    GaugeWithCallback.builder()
        .name("elected_operator_leader")
        .help("1 on the operator replica that leads.")
        .callback(series -> series.call(campaign.leadership().isPresent() ? 1 : 0))
        .register(ofReplica);
    GaugeWithCallback.builder()
        .name("elected_operator_memory_used_ratio")
        .help("From 1 on, the replica takes on no new cluster or group.")
        .callback(series -> series.call(memory.usedShare()))
        .register(ofReplica);
    GaugeWithCallback.builder()
        .name("elected_operator_unwatched_kinds")
        .help("Kinds of object that the replica cannot list or watch.")
        .callback(series -> series.call(informers.behind().size()))
        .register(ofReplica);
    metrics.addTo(ofResources);
    new Gauges(ofResources, metrics, lags).register();
  }

  void route(@Observes Router router, Vertx vertx) {
    router.get("/metrics").blockingHandler(this::metrics, false);
    router.get("/livez").handler(RoutingContext::end);
    router.get("/readyz").handler(this::ready);
    Router forPlugin = Router.router(vertx);
    forPlugin.get("/live/:uid").blockingHandler(this::live, false);
    vertx
        .createHttpServer()
        .requestHandler(forPlugin)
        .listen(LIVE_PORT)
        .onFailure(cause -> LOG.error("The plugin's port cannot be opened", cause));
  }

  /** The body names the kinds that cannot be watched. */
  private void ready(RoutingContext request) {
    List<String> behind = informers.behind();
    request.response().setStatusCode(behind.isEmpty() ? 200 : 503).end(String.join(", ", behind));
  }

  private void metrics(RoutingContext request) {
    var text = new ByteArrayOutputStream();
    try {
      format.write(text, ofReplica.scrape());
      if (campaign.leadership().isPresent()) {
        format.write(text, ofResources.scrape());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    request
        .response()
        .putHeader("Content-Type", format.getContentType())
        .end(Buffer.buffer(text.toByteArray()));
  }

  private void live(RoutingContext request) {
    Optional<ResourceKey> known =
        metrics.readings().stream()
            .filter(sample -> sample.uid().equals(request.pathParam("uid")))
            .map(StatusSample::key)
            .findAny();
    ObjectNode answer =
        Json.object().put("inCharge", campaign.leadership().isPresent() && known.isPresent());
    known
        .filter(key -> key.kind().equals("ElectedCluster"))
        .ifPresent(key -> answer.set("lag", Json.tree(lags.of(key.namespace(), key.name()))));
    request.response().putHeader("Content-Type", "application/json").end(answer.toString());
  }
}
