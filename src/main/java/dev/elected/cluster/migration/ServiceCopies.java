package dev.elected.cluster.migration;

import static java.util.Objects.requireNonNull;

import dev.elected.api.LocalRef;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.Inventory;
import dev.elected.kube.OwnedObjects;
import dev.elected.support.CanonicalJson;
import dev.elected.support.Json;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Puts a kept Service back, at its address, if it is deleted while the spec names it. That is what
 * {@code helm uninstall} does where it looks neither at labels nor at live annotations.
 */
record ServiceCopies(ClusterNames names, OwnedObjects objects) {
  private String name() {
    return names.name() + "-old-services";
  }

  private Map<String, String> stored() {
    return objects.find(ConfigMap.class, name()).map(ConfigMap::getData).orElse(Map.of());
  }

  /** Returns whether any was missing. */
  boolean restore(SourceObjects source) {
    Set<String> missing =
        source.from().serviceRefs().stream().map(LocalRef::name).collect(Collectors.toSet());
    source.services().stream().map(Inventory::nameOf).forEach(missing::remove);
    List<String> known = missing.stream().filter(name -> stored().containsKey(name)).toList();
    for (String name : known) {
      Service copy =
          CanonicalJson.MAPPER.convertValue(
              Json.parse(requireNonNull(stored().get(name))), Service.class);
      // Whoever can edit the ConfigMap must not get a Service elsewhere by it.
      copy.getMetadata().setNamespace(names.namespace());
      copy.getMetadata().setName(name);
      copy.getSpec().setExternalIPs(List.of());
      objects.kube().create(copy);
    }
    return !known.isEmpty();
  }

  void store(List<Service> services) {
    Map<String, String> copies = new TreeMap<>(stored());
    for (Service service : services) {
      ObjectMeta live = service.getMetadata();
      Service copy =
          new ServiceBuilder()
              .withNewMetadata()
              .withNamespace(live.getNamespace())
              .withName(live.getName())
              .withLabels(live.getLabels())
              .withAnnotations(live.getAnnotations())
              .endMetadata()
              .withSpec(service.getSpec())
              .build();
      copies.put(live.getName(), CanonicalJson.write(copy));
    }
    objects.apply(
        ConfigMap.class,
        new ConfigMapBuilder().withMetadata(names.owner().meta(name())).withData(copies).build());
  }

  void delete() {
    objects.delete(ConfigMap.class, name());
  }
}
