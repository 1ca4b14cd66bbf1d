package dev.elected.e2e.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.api.backup.BackupDestination;
import dev.elected.backup.job.Task;
import dev.elected.backup.job.TaskResult;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What differs when the store is a bucket. It needs no Kubernetes. */
@Tag("soak")
class LocalS3Test {

  @Test
  void tellsPathsApartAndCleansUpAfterAnInterruptedAttempt(@TempDir Path home) throws Exception {
    var pods = new LocalPods(home);
    try (var s3 = new S3Server(home.resolve("s3"), "127.0.0.1");
        LocalMember source = LocalMember.of("etcd 3.5.16", home.resolve("source"), 1, false);
        LocalMember target = LocalMember.of("etcd 3.5.16", home.resolve("target"), 1, false)) {
      LocalMember.found(source);
      BackupDestination place = s3.at("é +%/b", "s3");
      assertThat(pods.take(source, place).message())
          .contains("Secret s3 needs the key AWS_ACCESS_KEY_ID");
      pods.useKey("test-wrong-key");
      assertThat(pods.take(source, place).ending()).isEqualTo(TaskResult.Ending.REFUSED);
      assertThat(pods.restore(target, "t", place))
          .returns(TaskResult.Ending.FAILED, TaskResult::ending);

      pods.useKey(S3Server.KEY);
      s3.put("é +%/b/INCOMPLETE", new byte[1]);
      s3.put("é +%/b/leftover", new byte[1]);
      s3.put("é +%/b2/other", new byte[1]);
      assertThat(pods.restore(target, "t", place).message()).contains("never finished");
      assertThat(pods.take(source, place).taken()).isNotNull();
      assertThat(s3.keys("é +%/b/")).containsExactly("é +%/b/manifest.json", "é +%/b/snapshot.db");
      assertThat(pods.restore(target, "t", s3.at("é +%", "s3")).message())
          .contains("above the backups");
      assertThat(pods.restore(target, "t", place.resolve("snapshot.db")))
          .returns(TaskResult.Ending.DONE, TaskResult::ending);

      assertThat(pods.run(Task.erase(place, List.of()), source).ending())
          .isEqualTo(TaskResult.Ending.DONE);
      assertThat(s3.keys("")).containsExactly("é +%/b2/other");
    }
  }
}
