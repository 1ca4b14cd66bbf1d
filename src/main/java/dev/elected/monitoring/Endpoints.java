package dev.elected.monitoring;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.cluster.observe.ReplicationLag;
import dev.elected.election.Campaign;
import dev.elected.support.Json;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * What the operator serves to Prometheus and to the kubectl plugin. Only the replica that leads
 * speaks of resources, so that each has one set of series.
 */
@Singleton
final class Endpoints {
  private final PrometheusTextFormatWriter format = PrometheusTextFormatWriter.create();
  private final PrometheusRegistry ofReplica = new PrometheusRegistry();
  private final PrometheusRegistry ofResources = new PrometheusRegistry();
  private final Campaign campaign;
  private final StatusMetrics metrics;
  private final ReplicationLag lags;

  Endpoints(Campaign campaign, StatusMetrics metrics, ReplicationLag lags) {
    this.campaign = campaign;
    this.metrics = metrics;
    this.lags = lags;
    GaugeWithCallback.builder()
        .name("elected_operator_leader")
        .help("1 on the operator replica that leads.")
        .callback(series -> series.call(campaign.leadership().isPresent() ? 1 : 0))
        .register(ofReplica);
    metrics.addTo(ofResources);
    new Gauges(ofResources, metrics, lags).register();
  }

  void route(@Observes Router router) {
    router.get("/metrics").blockingHandler(this::metrics, false);
    router.get("/live/:kind/:namespace/:name").blockingHandler(this::live, false);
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
    var key =
        new ResourceKey(
            request.pathParam("kind"), request.pathParam("namespace"), request.pathParam("name"));
    ObjectNode answer =
        Json.object().put("inCharge", campaign.leadership().isPresent() && metrics.knows(key));
    if (key.kind().equals("ElectedCluster")) {
      answer.set("lag", Json.tree(lags.of(key.namespace(), key.name())));
    }
    request.response().putHeader("Content-Type", "application/json").end(answer.toString());
  }
}
