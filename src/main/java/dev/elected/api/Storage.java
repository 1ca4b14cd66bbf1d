package dev.elected.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A member's disks. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Storage(
    @Default("\"8Gi\"")
        @JsonPropertyDescription("The size of the data PVC. It can grow, and cannot shrink.")
        Quantity size,
    @JsonPropertyDescription(
            "The data PVC's storage class; the default class if absent. It cannot change once a PVC is bound.")
        @Nullable String storageClassName,
    @Default("Retain")
        @Pattern("^(Retain|Delete)$")
        @JsonPropertyDescription(
            "Retain keeps the PVCs when this resource is deleted. Delete deletes them too, which destroys all of the cluster's data.")
        String whenDeleted,
    @JsonPropertyDescription(
            "A second PVC, for the write-ahead log. It cannot be added or removed later.")
        @Nullable Volume log) {

  /** One claim of each member. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Volume(
      @Default("\"8Gi\"")
          @JsonPropertyDescription("The PVC's size. It can grow, and cannot shrink.")
          Quantity size,
      @JsonPropertyDescription("The PVC's storage class; the default class if absent.")
          @Nullable String storageClassName) {}

  /** Each volume by the prefix of its claims. */
  public SortedMap<String, Volume> volumes() {
    SortedMap<String, Volume> volumes = new TreeMap<>();
    volumes.put("data", new Volume(size, storageClassName));
    if (log != null) {
      volumes.put("log", log);
    }
    return volumes;
  }
}
