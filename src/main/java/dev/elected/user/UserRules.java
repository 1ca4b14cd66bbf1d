package dev.elected.user;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.user.ElectedUser;
import dev.elected.api.user.UserSpec;
import dev.elected.cluster.model.AuthCluster;
import dev.elected.engine.Login;
import dev.elected.kube.ResourceId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which name and path a user may have. */
record UserRules(AuthCluster cluster, List<ElectedUser> all) {

  /** Its NAMESPACE/NAME. */
  static String ownerOf(ElectedUser user) {
    return user.getMetadata().getNamespace() + "/" + user.getMetadata().getName();
  }

  static ResourceId clusterOf(ElectedUser user) {
    UserSpec.NamespacedRef ref = user.getSpec().clusterRef();
    return new ResourceId(
        requireNonNullElse(ref.namespace(), user.getMetadata().getNamespace()), ref.name());
  }

  static String usernameOf(ElectedUser user) {
    return requireNonNullElse(user.getSpec().username(), usualName(user));
  }

  boolean isTenant(ElectedUser user) {
    return !user.getMetadata().getNamespace().equals(cluster.owner().namespace());
  }

  /** Its login, with that password. Throws a {@link Refusal} unless it may have it. */
  Login login(ElectedUser user, String password) {
    var login =
        new Login(
            ownerOf(user),
            usernameOf(user),
            password,
            pathOf(user),
            writes(user) ? Login.Access.READ_WRITE : Login.Access.READ);
    if (login.username().equals(Login.ROOT)) {
      throw Refusal.invalid(
          "spec.username is root, which the cluster has already. Choose another.");
    }
    if (!isWellFormed(login.path())) {
      throw Refusal.invalid(
          "spec.path is \"%s\". No part of it may be empty, . or .., or have a space, a * or a control character."
              .formatted(user.getSpec().path()));
    }
    if (isTenant(user)) {
      checkTenant(user, login);
    }
    cluster.binding().provider().checkLogin(login);
    return login;
  }

  private static boolean isWellFormed(String path) {
    return path.equals("/")
        || Stream.of(path.replaceFirst("^/", "").split("/", -1))
            .noneMatch(part -> part.matches("(?sU)\\.{0,2}|.*[\\s\\p{C}*].*"));
  }

  private void checkTenant(ElectedUser user, Login login) {
    String namespace = user.getMetadata().getNamespace();
    if (!login.username().equals(usualName(user))) {
      throw Refusal.invalid(
          "spec.username can be chosen only in the cluster's own namespace. Remove it, and the name is %s."
              .formatted(usualName(user)));
    }
    if (!Login.isWithin(login.path(), "/" + namespace)) {
      throw Refusal.invalid(
          "spec.path is %s. Outside the cluster's own namespace, it must be under /%s/."
              .formatted(login.path(), namespace));
    }
    if (overlap(login.path(), "/elected/" + cluster.owner().namespace())) {
      throw conflict(login, "the records of ElectedGroups");
    }
    // One that has its path keeps it. Whoever has the whole tree has no claim to each part of it.
    if (!login.path().equals(user.getStatus().path())
        || !cluster.owner().toString().equals(user.getStatus().cluster())) {
      Optional<ElectedUser> holder =
          all.stream()
              .filter(other -> !isTenant(other) && writes(other) && !pathOf(other).equals("/"))
              .filter(other -> overlap(pathOf(other), login.path()))
              .findFirst();
      if (holder.isPresent()) {
        throw conflict(login, "that of the ElectedUser " + ownerOf(holder.get()));
      }
    }
  }

  private static Refusal conflict(Login login, String with) {
    return new Refusal(
        Reason.PATH_CONFLICT,
        "The path %s overlaps %s. Set spec.path to another.".formatted(login.path(), with));
  }

  private static boolean overlap(String one, String other) {
    return Login.isWithin(one, other) || Login.isWithin(other, one);
  }

  private static boolean writes(ElectedUser user) {
    return user.getSpec().access().equals("ReadWrite");
  }

  /** A namespace has no dot, so no two resources have the same. */
  private static String usualName(ElectedUser user) {
    return ownerOf(user).replace('/', '.');
  }

  private static String pathOf(ElectedUser user) {
    String given = requireNonNullElse(user.getSpec().path(), "").strip();
    return given.isEmpty() ? "/" + ownerOf(user) : given.replaceFirst("(?<=.)/+$", "");
  }
}
