package dev.elected.cluster.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.cluster.model.Binding;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Passwords;
import dev.elected.engine.Login;
import dev.elected.engine.RootLogin;
import dev.elected.engine.StartScripts;
import dev.elected.kube.Kube;
import dev.elected.kube.Secrets;
import dev.elected.quorum.ledger.Migration;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The Secret of the user root. It lasts as long as the data does, and comes back if it is deleted.
 * A password is stored here before any member gets it, and the earlier ones stay until the leader
 * has taken the newest, so that no crash locks the operator out.
 */
public final class RootSecret {
  private static final String EARLIER = "earlier-passwords";
  static final String USERS_KEY = "users-key";

  private final Kube kube;
  private RootLogin login = RootLogin.NONE;
  private Optional<Secret> live = Optional.empty();

  public RootSecret(Kube kube) {
    this.kube = kube;
  }

  /** As it is stored. None once neither the spec nor any member has {@code auth}. */
  public RootLogin login(ClusterSnapshot snapshot, ClusterRecord record) {
    return UserSecrets.auth(snapshot, record).isPresent() || record.hasUsers()
        ? login
        : RootLogin.NONE;
  }

  /** Stores the password that the spec asks for. Throws a {@link Refusal} if that is of no use. */
  void refresh(ClusterSnapshot snapshot, ClusterRecord record) {
    live = Optional.empty();
    boolean wanted = UserSecrets.auth(snapshot, record).isPresent();
    if (!wanted && !record.hasUsers()) {
      return;
    }
    Optional<Secret> found = kube.get(Secret.class, snapshot.names().rootSecret());
    found.ifPresent(snapshot.owner()::requireOwns);
    live = found;
    login = found.flatMap(secret -> in(secret, snapshot.names())).orElse(login);
    if (live.isEmpty() && login.exists()) {
      // ZooKeeper's pods mount it, so it comes back whatever is wrong with the spec.
      store(snapshot, login, Map.of(Passwords.KEY, login.wanted()));
    }
    if (wanted) {
      accept(snapshot, record);
    }
  }

  private void accept(ClusterSnapshot snapshot, ClusterRecord record) {
    Optional<String> named = UserSecrets.rootPassword(kube, snapshot, record, login.passwords());
    // The old cluster's clients may well log in as root, so its password stays.
    Optional<String> old =
        record.ledger().migration().filter(Migration::isCommitted).isPresent()
            ? Optional.empty()
            : UserSecrets.oldLogin(kube, snapshot, record).map(Login::password);
    String wanted = named.or(() -> old).orElseGet(() -> ownPassword(snapshot));
    if (named.isPresent() && !wanted.equals(stored().get(Passwords.KEY))) {
      // Someone may have dropped rootPasswordSecretRef and then changed the password here.
      kube.requireLatestSpec(snapshot.resource());
    }
    var next =
        new RootLogin(
            Stream.of(Stream.of(wanted), old.stream(), login.passwords().stream())
                .flatMap(some -> some)
                .distinct()
                .toList(),
            login.exists() ? login.usersKey() : Passwords.generate());
    Map<String, String> entries = new TreeMap<>(stored());
    entries.putAll(Map.of("username", Login.ROOT, Passwords.KEY, wanted));
    store(snapshot, next, entries);
  }

  private Map<String, String> stored() {
    return live.map(Secrets::text).orElse(Map.of());
  }

  /** The one that a person has put here; a new one if they have removed the key. */
  private String ownPassword(ClusterSnapshot snapshot) {
    String given = stored().getOrDefault(Passwords.KEY, "");
    if (given.isEmpty()) {
      return Passwords.generate();
    }
    Optional<String> flaw = Passwords.flaw(given, snapshot.engine().loginProvider().orElseThrow());
    if (flaw.isPresent() && !login.passwords().contains(given)) {
      throw new Refusal(
          Reason.SECRET_UNUSABLE,
          "In the Secret %s, %s.".formatted(snapshot.names().rootSecret(), flaw.get()));
    }
    return given;
  }

  /** What that Secret says of root's passwords, unless someone has taken it out. */
  public static Optional<RootLogin> in(Secret secret, ClusterNames names) {
    Map<String, String> stored = Secrets.text(secret);
    String newest = stored.getOrDefault(names.rootPassword().key(), "");
    Stream<String> earlier =
        stored.getOrDefault(EARLIER, "").lines().map(line -> URLDecoder.decode(line, UTF_8));
    return Optional.ofNullable(stored.get(USERS_KEY))
        .filter(key -> !newest.isEmpty())
        .map(key -> new RootLogin(Stream.concat(Stream.of(newest), earlier).toList(), key));
  }

  /**
   * Adds what clients need, and takes out what they no longer do.
   *
   * @param confirmed the leader has taken the newest password
   */
  void publish(ClusterSnapshot snapshot, Binding binding, boolean confirmed) {
    if (live.isPresent() && login.exists()) {
      Map<String, String> entries = binding.entries(Login.root(login.wanted()));
      entries.remove(Passwords.KEY);
      Optional.ofNullable(stored().get(Passwords.KEY))
          .ifPresent(given -> entries.put(Passwords.KEY, given));
      store(
          snapshot,
          confirmed ? new RootLogin(List.of(login.wanted()), login.usersKey()) : login,
          entries);
    }
  }

  /** On the version that was read, so that a person's edit is never lost. */
  private void store(ClusterSnapshot snapshot, RootLogin next, Map<String, String> entries) {
    Map<String, String> content = new TreeMap<>(entries);
    content.put(snapshot.names().rootPassword().key(), next.wanted());
    content.put(USERS_KEY, next.usersKey());
    content.put(
        EARLIER,
        StartScripts.lines(
            next.passwords().stream().skip(1).map(password -> URLEncoder.encode(password, UTF_8))));

    ObjectMeta meta = Credentials.ownedByClaims(snapshot, snapshot.names().rootSecret());
    Secret before = live.orElse(null);
    if (before == null) {
      live = Optional.of(kube.create(Secrets.of(meta, content)));
    } else if (!content.equals(Secrets.text(before))
        || !before.getMetadata().getOwnerReferences().equals(meta.getOwnerReferences())) {
      ObjectMeta kept =
          before.getMetadata().edit().withOwnerReferences(meta.getOwnerReferences()).build();
      live = Optional.of(kube.update(Secrets.of(kept, content)));
    }
    login = next;
  }
}
