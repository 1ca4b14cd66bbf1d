package dev.elected.zookeeper;

import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import javax.security.sasl.AuthorizeCallback;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import javax.security.sasl.SaslServerFactory;
import org.apache.zookeeper.server.ZooKeeperSaslServer;
import org.apache.zookeeper.server.auth.DigestLoginModule;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's DIGEST-MD5, with the users' passwords as they are now. Any other name goes to the
 * server's own JAAS file, if someone has given it one.
 */
public final class SaslLogins implements SaslServerFactory {
  private static final String TYPE = "SaslServerFactory";
  private static final String MECHANISM = "DIGEST-MD5";

  private final Users users;
  private final SaslServerFactory jdk;

  private SaslLogins(Users users) throws NoSuchAlgorithmException {
    this.users = users;
    Provider provider = Security.getProvider("SunSASL");
    this.jdk = (SaslServerFactory) provider.getService(TYPE, MECHANISM).newInstance(null);
  }

  public static void install(Users users) throws NoSuchAlgorithmException {
    Security.insertProviderAt(new First(new SaslLogins(users)), 1);
    Configuration.setConfiguration(withServerSection(Configuration.getConfiguration()));
  }

  /** Without that section, the server does not speak SASL. */
  private static Configuration withServerSection(Configuration given) {
    return new Configuration() {
      @Override
      public AppConfigurationEntry @Nullable [] getAppConfigurationEntry(String name) {
        AppConfigurationEntry[] entries = given.getAppConfigurationEntry(name);
        return entries == null && name.equals(ZooKeeperSaslServer.DEFAULT_LOGIN_CONTEXT_NAME)
            ? new AppConfigurationEntry[] {
              new AppConfigurationEntry(
                  DigestLoginModule.class.getName(),
                  AppConfigurationEntry.LoginModuleControlFlag.REQUIRED,
                  Map.of())
            }
            : entries;
      }
    };
  }

  @Override
  public @Nullable SaslServer createSaslServer(
      String mechanism,
      String protocol,
      String server,
      Map<String, ?> options,
      CallbackHandler stock)
      throws SaslException {
    return protocol.equals("zookeeper")
        ? jdk.createSaslServer(mechanism, protocol, server, options, asked -> answer(asked, stock))
        : null;
  }

  private void answer(Callback[] asked, CallbackHandler stock)
      throws IOException, UnsupportedCallbackException {
    Optional<User> user = Optional.empty();
    for (Callback callback : asked) {
      if (callback instanceof NameCallback) {
        user = users.named(((NameCallback) callback).getDefaultName());
      } else if (callback instanceof PasswordCallback) {
        user.map(User::password)
            .filter(password -> !password.isEmpty())
            .ifPresent(
                password -> ((PasswordCallback) callback).setPassword(password.toCharArray()));
      } else if (callback instanceof AuthorizeCallback) {
        var authorize = (AuthorizeCallback) callback;
        user = users.named(authorize.getAuthenticationID());
        authorize.setAuthorized(user.isPresent());
        authorize.setAuthorizedID(authorize.getAuthenticationID());
      }
    }
    if (user.isEmpty()) {
      stock.handle(asked);
    }
  }

  @Override
  public String[] getMechanismNames(Map<String, ?> options) {
    return new String[] {MECHANISM};
  }

  /** The way by which the JDK finds a factory. */
  private static final class First extends Provider {
    private static final long serialVersionUID = 1;

    First(SaslLogins factory) {
      super("Elected", "1", "The SASL logins of ElectedUsers");
      putService(
          new Service(this, TYPE, MECHANISM, SaslLogins.class.getName(), null, null) {
            @Override
            public Object newInstance(Object unused) {
              return factory;
            }
          });
    }
  }
}
