package dev.elected.user;

import dev.elected.api.user.ElectedUser;
import dev.elected.kube.ResourceId;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Optional;

/** The users and their Secrets, as the informers have them. */
interface UserCache {
  /** Those that name that cluster, and are not being deleted. */
  List<ElectedUser> usersOf(ResourceId cluster);

  boolean watches(String namespace);

  Optional<Secret> secretOf(ElectedUser user);
}
