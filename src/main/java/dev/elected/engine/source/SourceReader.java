package dev.elected.engine.source;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** Knows the ways in which images, charts and people configure one engine. */
public interface SourceReader {
  /**
   * What a running server tells anyone.
   *
   * @param ids of all members, where the engine's IDs are member IDs
   */
  record ServerFacts(String version, List<Integer> ids) {}

  /** Whether the pod looks as if it runs this engine. */
  boolean recognises(OldPod pod);

  /** Asks the server at its plain client port. It changes nothing. */
  ServerFacts ask(InetSocketAddress server) throws IOException;

  /** The members' IDs, as far as the pod's settings tell. */
  List<Integer> ids(OldPod pod);

  /** Puts each setting into the draft, or notes why not. */
  void read(OldPod pod, SpecDraft draft);
}
