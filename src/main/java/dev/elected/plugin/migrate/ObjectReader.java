package dev.elected.plugin.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Reads objects of the old cluster's namespace. */
public interface ObjectReader {
  /** A missing node if there is none. */
  JsonNode get(String kind, String name);

  List<JsonNode> list(String kind);
}
