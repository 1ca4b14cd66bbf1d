package dev.elected.kube;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The calls to the API server that change nothing, within one namespace. */
public interface KubeReader {
  <T extends HasMetadata> Optional<T> get(Class<T> type, String name);

  <T extends HasMetadata> List<T> list(Class<T> type, Map<String, String> labels);

  /** The object as admission would leave it. Throws unless it could be created. */
  JsonNode dryRun(HasMetadata object);

  /** Throws unless the object could be updated to this. */
  void dryRunUpdate(HasMetadata object);

  static String path(String namespace, Class<? extends HasMetadata> type) {
    String version = HasMetadata.getApiVersion(type);
    String root = version.contains("/") ? "/apis/" : "/api/";
    return root + version + "/namespaces/" + namespace + "/" + HasMetadata.getPlural(type);
  }
}
