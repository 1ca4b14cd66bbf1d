package dev.elected.group.pods;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Maps;
import dev.elected.candidacy.GroupPod;
import dev.elected.candidacy.RoleLabels;
import java.util.Map;

/** What any group could want to know of a pod. The pods of one workload share most of it. */
record CachedPod(GroupPod pod, Map<String, String> labels, Map<String, String> annotations) {
  private static final Interner<Map<String, String>> MAPS = Interners.newWeakInterner();
  private static final Interner<Map<String, Integer>> PORTS = Interners.newWeakInterner();

  static CachedPod from(JsonNode json) {
    GroupPod pod = GroupPod.from(json, "");
    GroupPod.Origin origin = pod.origin();
    return new CachedPod(
        pod.withNode(pod.node().intern())
            .withServiceAccount(pod.serviceAccount().intern())
            .withPorts(PORTS.intern(pod.ports()))
            .withRoleLabels(RoleLabels.NONE)
            .withOrigin(
                new GroupPod.Origin(
                    origin.kind().intern(),
                    origin.workload().intern(),
                    origin.revision().intern(),
                    origin.createdTime())),
        MAPS.intern(Map.copyOf(GroupPod.texts(json.at("/metadata/labels")))),
        MAPS.intern(
            Map.copyOf(
                Maps.filterKeys(
                    GroupPod.texts(json.at("/metadata/annotations")), RoleLabels::isAnnotation))));
  }

  GroupPod in(String group) {
    return pod.withRoleLabels(RoleLabels.on(labels, annotations, group));
  }
}
