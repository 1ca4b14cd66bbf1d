package dev.elected.cluster.preview;

import dev.elected.kube.KubeReader;
import java.util.Set;

/** The API server, as far as the user who asks for a preview may read it. */
public interface PreviewReader extends KubeReader {
  /**
   * The kinds for which a {@link #get} or a {@link #dryRun} was forbidden, and so found nothing.
   */
  Set<String> forbiddenKinds();
}
