package dev.elected.api.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.elected.api.LocalRef;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running cluster whose data, clients and names a new one takes over. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record MigrateFrom(
    @Required
        @ValidationRule(
            value = "self == oldSelf",
            message = "cannot change. Delete this resource, and apply another")
        @JsonPropertyDescription("The StatefulSet of the old members. It cannot change.")
        LocalRef statefulSetRef,
    @Size(max = 16)
        @JsonSetter(nulls = Nulls.AS_EMPTY)
        @JsonPropertyDescription(
            "The old Services whose names must go on working. Name the StatefulSet's headless Service to keep its pods' names.")
        List<LocalRef> serviceRefs,
    @Size(max = 16)
        @JsonSetter(nulls = Nulls.AS_EMPTY)
        @JsonPropertyDescription(
            "Old Secrets that spec.podTemplate needs. Each is copied to NAME-SECRET, which outlasts the old release.")
        List<LocalRef> secretRefs,
    @JsonPropertyDescription(
            "The login of the old cluster's administrator: root, for an etcd with authentication. ZooKeeper needs none.")
        @Nullable AdminLogin credentialsSecretRef,
    @Default("false")
        @ValidationRule(value = "self || !oldSelf", message = "cannot be taken back")
        @JsonPropertyDescription(
            "Hands the votes to the new members, and stops the old ones. It cannot be taken back.")
        boolean cutOver) {

  /** A Secret with the keys username and password. */
  public record AdminLogin(
      @Required
          @Size(max = 253)
          @Pattern(LocalRef.NAME)
          @JsonPropertyDescription(
              "The Secret, in this namespace. Without the key username, the user is root on etcd and super on ZooKeeper.")
          String name,
      @Default("password")
          @Size(max = 253)
          @Pattern("^[-._A-Za-z0-9]+$")
          @JsonPropertyDescription("The key of the password.")
          String passwordKey) {}
}
