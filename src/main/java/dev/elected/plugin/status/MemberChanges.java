package dev.elected.plugin.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.elected.plugin.kubectl.PodInfo;
import dev.elected.plugin.kubectl.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells what happens to members, by comparing readings. Nobody writes an Event for a crash. */
public final class MemberChanges {
  private final Map<String, String> lives = new HashMap<>();
  private Map<String, JsonNode> members;

  public MemberChanges(Resource first) {
    members = membersOf(first);
  }

  public List<EventLine> in(Resource resource, List<PodInfo> pods) {
    List<EventLine> news = new ArrayList<>();
    Map<String, JsonNode> next = membersOf(resource);
    next.forEach(
        (name, member) -> {
          JsonNode before = members.get(name);
          boolean ready = Resource.isReady(member);
          if (before == null) {
            news.add(
                EventLine.now(
                    "Normal", "MemberJoined", name + " has ID " + member.path("id") + "."));
          } else if (ready && !Resource.isReady(before)) {
            news.add(EventLine.now("Normal", "MemberReady", name + " is ready."));
          } else if (!ready && Resource.isReady(before)) {
            String why = member.path("message").asText("does not serve");
            news.add(EventLine.now("Warning", "MemberNotReady", name + " " + why + "."));
          }
        });
    for (String name : members.keySet()) {
      if (!next.containsKey(name)) {
        news.add(EventLine.now("Normal", "MemberLeft", name + " is no longer a member."));
        lives.remove(name);
      }
    }
    for (PodInfo pod : pods) {
      String before = next.containsKey(pod.name()) ? lives.put(pod.name(), pod.life()) : null;
      if (before != null && !before.equals(pod.life())) {
        String how = pod.restarts() == 0 ? " has a new pod." : " had a container restarted.";
        news.add(EventLine.now("Normal", "MemberRestarted", pod.name() + how));
      }
    }
    members = next;
    return news;
  }

  private static Map<String, JsonNode> membersOf(Resource resource) {
    Map<String, JsonNode> members = new TreeMap<>();
    resource.members().forEach(member -> members.put(member.path("podName").asText(), member));
    return members;
  }
}
