package dev.elected.backup.store;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.LocalRef;
import dev.elected.api.backup.BackupDestination;
import dev.elected.connect.ClientTls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;
import javax.net.ssl.TrustManager;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * A client for one bucket. It is given its region and credentials, so the SDK looks for neither in
 * a profile or an instance's metadata.
 */
final class Bucket implements AutoCloseable {
  private final String name;
  private final S3Client client;
  private final Set<String> secrets = new LinkedHashSet<>();

  Bucket(BackupDestination.S3 s3, Path secret) throws IOException {
    name = s3.bucket();
    String addressing =
        requireNonNullElse(s3.addressing(), s3.endpoint() == null ? "VirtualHost" : "Path");
    var http =
        UrlConnectionHttpClient.builder()
            .connectionTimeout(Duration.ofSeconds(10))
            .socketTimeout(Duration.ofMinutes(2))
            .proxyConfiguration(HttpProxy.forEndpoint(s3.endpoint()));
    if (Files.exists(secret.resolve("ca.crt"))) {
      TrustManager[] trust = trusting(secret.resolve("ca.crt"));
      http.tlsTrustManagersProvider(() -> trust);
    }
    Region region = Region.of(requireNonNullElse(s3.region(), "us-east-1"));
    LocalRef keys = s3.credentialsSecretRef();
    AwsCredentialsProvider source =
        keys == null
            ? WorkloadIdentity.credentials(region)
            : StaticCredentialsProvider.create(credentials(secret, keys.name()));
    var builder =
        S3Client.builder()
            .httpClientBuilder(http)
            .defaultsMode(DefaultsMode.STANDARD)
            .overrideConfiguration(
                settings -> settings.defaultProfileFile(ProfileFile.aggregator().build()))
            .region(region)
            .credentialsProvider(() -> noted(source.resolveCredentials()))
            .disableS3ExpressSessionAuth(true)
            .forcePathStyle(addressing.equals("Path"))
            // Many servers other than Amazon's know neither its newer checksums nor signed chunks.
            .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false))
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    if (s3.endpoint() != null) {
      builder.endpointOverride(URI.create(s3.endpoint()));
    }
    client = builder.build();
  }

  private AwsCredentials noted(AwsCredentials credentials) {
    secrets.add(credentials.accessKeyId());
    secrets.add(credentials.secretAccessKey());
    if (credentials instanceof AwsSessionCredentials session) {
      secrets.add(session.sessionToken());
    }
    return credentials;
  }

  private static AwsCredentials credentials(Path secret, String secretName) throws IOException {
    String id = key(secret, secretName, "AWS_ACCESS_KEY_ID");
    String password = key(secret, secretName, "AWS_SECRET_ACCESS_KEY");
    return Files.exists(secret.resolve("AWS_SESSION_TOKEN"))
        ? AwsSessionCredentials.create(id, password, key(secret, secretName, "AWS_SESSION_TOKEN"))
        : AwsBasicCredentials.create(id, password);
  }

  private static String key(Path secret, String secretName, String key) throws IOException {
    Path file = secret.resolve(key);
    String value = Files.exists(file) ? Files.readString(file).strip() : "";
    if (!value.matches("\\P{Cc}+")) {
      throw new BackupStore.Denied(
          "Secret " + secretName + " needs the key " + key + ", with one line of text");
    }
    return value;
  }

  private static TrustManager[] trusting(Path authorities) throws IOException {
    try {
      return ClientTls.trust(Files.readString(authorities)).getTrustManagers();
    } catch (IllegalArgumentException e) {
      throw new BackupStore.Denied("ca.crt in the bucket's Secret holds no PEM certificates");
    }
  }

  String name() {
    return name;
  }

  /** A server's complaint may quote the request, so the credentials are struck from it. */
  <T> T call(Function<S3Client, T> request) throws IOException {
    try {
      return request.apply(client);
    } catch (SdkException | UncheckedIOException e) {
      String message = "bucket " + name + ": " + e.getMessage();
      for (String secret : secrets) {
        message = message.replace(secret, "***");
      }
      boolean denied =
          e instanceof AwsServiceException answer
              && Set.of(301, 401, 403, 404).contains(answer.statusCode());
      throw denied ? new BackupStore.Denied(message) : new IOException(message);
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
