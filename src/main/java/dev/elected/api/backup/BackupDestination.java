package dev.elected.api.backup;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.elected.api.LocalRef;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** A path in a bucket or on a claim: where backups go, or where one lies. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value = "has(self.s3) != has(self.persistentVolumeClaim)",
    message = "must have exactly one of s3 and persistentVolumeClaim")
public record BackupDestination(
    @JsonPropertyDescription("A bucket of Amazon S3, or of a server that speaks its protocol.")
        @Nullable S3 s3,
    @JsonPropertyDescription(
            "A PersistentVolumeClaim in this namespace, which you create. It must not be a member's.")
        @Nullable Claim persistentVolumeClaim,
    @Size(max = 900)
        @ValidationRule(
            value = "!self.matches('^/|//|(^|/)[.][.]?(/|$)|[[:cntrl:]]')",
            message = "must be a relative path, with no . or .. in it and no control character")
        @JsonPropertyDescription("The path within the bucket or PVC; the root if absent.")
        @Nullable String path) {

  /** A bucket, and how to reach it. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record S3(
      @Required
          @Pattern("^[A-Za-z0-9][-._A-Za-z0-9]{1,253}[A-Za-z0-9]$")
          @JsonPropertyDescription("The bucket's name. It must exist.")
          String bucket,
      @Size(max = 300)
          @Pattern(
              "^https?://([-.A-Za-z0-9]+|\\[[0-9A-Fa-f:]+\\])(:[0-9]{1,5})?(/[-._/A-Za-z0-9]*)?$")
          @JsonPropertyDescription(
              "The server's URL, such as https://s3.example.com; Amazon's if absent.")
          @Nullable String endpoint,
      @Pattern("^[-_A-Za-z0-9]{1,63}$")
          @JsonPropertyDescription("The bucket's region; us-east-1 if absent.")
          @Nullable String region,
      @Pattern("^(Path|VirtualHost)$")
          @JsonPropertyDescription(
              "Path or VirtualHost: where a request names the bucket. If absent, Path with an endpoint and VirtualHost without.")
          @Nullable String addressing,
      @JsonPropertyDescription(
              "A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. It may add AWS_SESSION_TOKEN, and ca.crt for a private CA. If absent, the workload identity of the helper pods' service account is used.")
          @Nullable LocalRef credentialsSecretRef) {}

  /** A PersistentVolumeClaim. */
  public record Claim(
      @Required @Size(max = 253) @Pattern(LocalRef.NAME) @JsonPropertyDescription("The PVC's name.")
          String claimName) {}

  /** The path with no slash at its end; empty for the top. */
  public String directory() {
    return path == null ? "" : path.replaceFirst("/$", "");
  }

  public BackupDestination resolve(String below) {
    return new BackupDestination(
        s3, persistentVolumeClaim, directory().isEmpty() ? below : directory() + "/" + below);
  }

  /** For messages. */
  public String describe() {
    return s3 != null
        ? "s3://" + s3.bucket() + "/" + directory()
        : "/" + directory() + " on claim " + requireNonNull(persistentVolumeClaim).claimName();
  }
}
