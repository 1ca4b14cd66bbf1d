package dev.elected.e2e.backup;

import com.google.common.net.HostAndPort;
import dev.elected.api.LocalRef;
import dev.elected.api.backup.BackupDestination;
import dev.elected.e2e.support.Command;
import dev.elected.election.Ports;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** SeaweedFS with one bucket and one user. */
final class S3Server implements AutoCloseable {
  static final String KEY_ID = "test-key-id";
  static final String KEY = "test-secret-key";

  private static final String BUCKET = "backups";

  private final Process process;
  private final String endpoint;
  private final S3Client client;

  /** Only its S3 port is on that address; the rest is on loopback. */
  S3Server(Path directory, String address) throws IOException {
    int port = Ports.free();
    endpoint = "http://" + HostAndPort.fromParts(address, port);
    Files.createDirectories(directory);
    Files.writeString(
        directory.resolve("s3.json"),
        """
        {"identities": [{"name": "test", "actions": ["Admin", "Read", "List", "Write"],
          "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
        """
            .formatted(KEY_ID, KEY));
    List<String> command =
        new ArrayList<>(
            List.of(
                Command.run("e2e/seaweedfs")
                    .succeeded()
                    .lines()
                    .reduce("", (earlier, last) -> last),
                "server",
                "-dir=.",
                "-ip=127.0.0.1",
                "-master.peers=none",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=1000",
                "-volume.max=30",
                "-filer.localSocket=filer.sock",
                "-s3",
                "-s3.config=s3.json",
                "-s3.ip.bind=" + address,
                "-s3.port=" + port,
                "-s3.port.iceberg=0",
                "-s3.localSocket=s3.sock"));
    for (String option :
        "master.port master.port.grpc volume.port volume.port.grpc filer.port filer.port.grpc s3.port.grpc"
            .split(" ", -1)) {
      command.add("-" + option + "=" + Ports.free());
    }
    process = Programs.start(command, directory);
    client =
        S3Client.builder()
            .defaultsMode(DefaultsMode.STANDARD)
            .region(Region.US_EAST_1)
            .endpointOverride(URI.create(endpoint))
            .forcePathStyle(true)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY_ID, KEY)))
            .build();
    Programs.await(process, directory, this::makeBucket);
  }

  private boolean makeBucket() {
    try {
      client.createBucket(request -> request.bucket(BUCKET));
      return true;
    } catch (SdkException notYet) {
      return false;
    }
  }

  /** Its credentials are in a Secret of that name. */
  BackupDestination at(String path, String secret) {
    return new BackupDestination(
        new BackupDestination.S3(BUCKET, endpoint, null, null, new LocalRef(secret)), null, path);
  }

  List<String> keys(String prefix) {
    return client.listObjectsV2(list -> list.bucket(BUCKET).prefix(prefix)).contents().stream()
        .map(S3Object::key)
        .filter(key -> !key.endsWith("/"))
        .toList();
  }

  byte[] get(String key) {
    return client.getObjectAsBytes(get -> get.bucket(BUCKET).key(key)).asByteArray();
  }

  void put(String key, byte[] content) {
    client.putObject(put -> put.bucket(BUCKET).key(key), RequestBody.fromBytes(content));
  }

  @Override
  public void close() {
    client.close();
    process.destroyForcibly().onExit().join();
  }
}
