package dev.elected.engine;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is particular to the users of one engine. */
public interface LoginProvider {
  /** Where a pod that runs the {@link #client} finds the keys of its Secret. */
  String BINDING = "/binding";

  /**
   * The engine's own client, in its image.
   *
   * @param idle keeps the container running meanwhile
   * @param variables the key of the Secret that each environment variable holds
   */
  record ClientProgram(List<String> idle, Map<String, String> variables, List<String> command) {}

  /** Whether a server's own files say who is let in, so that a change restarts it. */
  boolean configuresLogins();

  /**
   * Throws a {@link Refusal} for a release or setting under which users would not be kept apart.
   */
  default void checkServer(ServerConfig serverConfig) {}

  /** What keeps the engine or its clients from using that password, if anything does. */
  Optional<String> passwordFlaw(String password);

  /** Throws a {@link Refusal} for a name or path that a user cannot have. */
  void checkLogin(Login login);

  /** What the engine's usual clients need ready-made, by its key in the user's Secret. */
  Map<String, String> clientEntries(Login login, String endpoints);

  /** For a connection Secret or a user's that has those keys. */
  ClientProgram client(Set<String> keys);
}
