package dev.elected.api.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;

/** How far {@link MigrateFrom} has come. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record MigrationStatus(
    @JsonPropertyDescription("Checking, Following, CuttingOver or Complete.") String phase,
    @JsonPropertyDescription("What happens next, or what you should do next.") String nextStep,
    @JsonSetter(nulls = Nulls.AS_EMPTY)
        @JsonPropertyDescription("Each old member. The new ones are in status.members.")
        List<OldMemberStatus> oldMembers) {

  /** How many old members vote and follow the leader. */
  public int servingVoters() {
    return (int) oldMembers.stream().filter(OldMemberStatus::serves).count();
  }

  /** One member of the old cluster. */
  public record OldMemberStatus(
      @JsonPropertyDescription("The member ID under which the operator knows it.") int id,
      @JsonPropertyDescription("Its pod.") String podName,
      @JsonPropertyDescription("Leader, Follower, Unknown, Leaving or Removed.") String role) {

    public boolean serves() {
      return role.matches("Leader|Follower");
    }
  }
}
