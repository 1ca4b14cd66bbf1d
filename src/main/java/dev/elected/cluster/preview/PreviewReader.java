package dev.elected.cluster.preview;

import dev.elected.kube.KubeReader;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The API server, as far as the user who asks for a preview may read it. */
public interface PreviewReader extends KubeReader {
  /**
   * The kinds for which a {@link #get} or a {@link #dryRun} was forbidden, and so found nothing.
   */
  Set<String> forbiddenKinds();

  /** All objects of a kind that has no namespace; absent if the user may not list them. */
  <T extends HasMetadata> Optional<List<T>> listGlobal(Class<T> type);
}
