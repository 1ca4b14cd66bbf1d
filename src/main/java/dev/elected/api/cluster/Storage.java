package dev.elected.api.cluster;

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
        @JsonPropertyDescription(
            "The size of the data PVC. A larger size grows it in place if its class allows that. Any other change rebuilds the members one at a time, on new PVCs.")
        Quantity size,
    @JsonPropertyDescription(
            "The data PVC's storage class; the default class if absent. A change rebuilds the members one at a time, on new PVCs.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable String storageClassName,
    @Default("Retain")
        @Pattern("^(Retain|Delete)$")
        @JsonPropertyDescription(
            "Retain keeps the PVCs when this resource is deleted. Delete deletes them too, which destroys all of the cluster's data.")
        String whenDeleted,
    @JsonPropertyDescription(
            "A second PVC, for the write-ahead log. Adding or removing it rebuilds the members one at a time.")
        @Nullable Volume log) {

  /** One claim of each member. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Volume(
      @Default("\"8Gi\"")
          @JsonPropertyDescription("The PVC's size. It changes as the data PVC's does.")
          Quantity size,
      @JsonPropertyDescription("The PVC's storage class; the default class if absent.")
          @JsonInclude(JsonInclude.Include.NON_NULL)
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
