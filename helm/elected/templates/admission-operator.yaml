{{- /* RBAC cannot limit a right to the objects that its holder made, so this does. */}}
{{- if .Values.admissionPolicy.enabled }}
{{ include "elected.policy" (list . ".operator") }}
  matchConstraints:
    resourceRules:
      - apiGroups: ["", apps, batch, policy, networking.k8s.io, discovery.k8s.io, coordination.k8s.io, rbac.authorization.k8s.io, elected.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources:
          [pods, persistentvolumeclaims, services, configmaps, secrets, statefulsets, jobs, poddisruptionbudgets,
           networkpolicies, leases, roles, rolebindings, endpointslices, electedbackups, electedusers, electedclusters]
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ include "elected.name" . }}'
    - name: not-its-own-lease
      expression: >-
        !(request.resource.resource == 'leases' && request.namespace == '{{ .Release.Namespace }}'
        && request.name == '{{ include "elected.name" . }}')
  variables:
    - {name: meta, expression: "(oldObject == null ? object : oldObject).metadata"}
    - {name: labels, expression: "variables.meta.?labels.orValue({})"}
    - name: made
      expression: >-
        ('elected.dev/cluster' in variables.labels && variables.labels[?'app.kubernetes.io/managed-by'].orValue('') == 'elected')
        || (request.resource.resource in ['services', 'secrets', 'leases', 'roles', 'rolebindings', 'electedusers'] && 'elected.dev/group' in variables.labels)
        || (request.resource.resource == 'secrets' && 'elected.dev/user' in variables.labels)
        || (request.resource.resource == 'electedbackups' && 'elected.dev/scheduled-by' in variables.labels)
        || variables.meta.?ownerReferences.orValue([]).exists(owner, owner.apiVersion == 'elected.dev/v1')
    # Another webhook may add labels and annotations to the same write.
    - name: labelsAPod
      expression: >-
        request.resource.resource == 'pods' && request.operation == 'UPDATE' && object.spec == oldObject.spec
        && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
        && object.metadata.?finalizers == oldObject.metadata.?finalizers
        && variables.labels.all(key, key.contains('.elected.dev/') || object.metadata.?labels[?key] == oldObject.metadata.?labels[?key])
    - name: annotatesABackup
      expression: >-
        request.resource.resource == 'electedbackups' && request.operation == 'UPDATE'
        && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
        && object.metadata.?finalizers == oldObject.metadata.?finalizers
        && !('elected.dev/scheduled-by' in object.metadata.?labels.orValue({}))
    - {name: kind, expression: "request.operation == 'UPDATE' ? request.resource.resource : ''"}
    - {name: gate, expression: "{'name': 'elected.dev/migrated'}"}
    - name: setsAFinalizer
      expression: >-
        variables.kind == 'electedclusters' && object.spec == oldObject.spec
        && object.metadata.?annotations == oldObject.metadata.?annotations
        && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
    # In a migration it can keep the old pods from running, and lead the old Services to its own.
    - name: stopsOldMembers
      expression: >-
        variables.kind == 'statefulsets' && variables.gate in object.spec.template.spec.?schedulingGates.orValue([])
        && object.spec.replicas <= oldObject.spec.replicas && object.spec.template.metadata == oldObject.spec.template.metadata
        && object.spec.template.spec.all(field, field == 'schedulingGates' || object.spec.template.spec[field] == oldObject.spec.template.spec[field])
        || variables.kind == 'pods' && object.spec != oldObject.spec && object.metadata.?labels == oldObject.metadata.?labels
        && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences && 'statefulset.kubernetes.io/pod-name' in variables.labels
        && object.spec.all(field, field in ['schedulingGates', 'containers'] || object.spec[field] == oldObject.spec[field])
        && oldObject.spec.?schedulingGates.orValue([]).all(gate, gate == variables.gate || gate in object.spec.?schedulingGates.orValue([]))
        && object.spec.containers.map(one, one.image.replace('#stopped', '')) == oldObject.spec.containers.map(one, one.image.replace('#stopped', ''))
        || request.resource.resource == 'pods' && request.operation == 'DELETE' && 'elected.dev/stopped-for' in variables.labels
    - name: keepsAService
      expression: >-
        variables.kind == 'services' && 'elected.dev/kept' in object.metadata.?annotations.orValue({})
        && object.spec.type == oldObject.spec.type && object.spec.?externalIPs == oldObject.spec.?externalIPs
        && (object.spec.?selector == oldObject.spec.?selector || object.spec.selector.exists(key, key.startsWith('elected.dev/')))
  validations:
    - expression: >-
        request.resource.resource == 'electedclusters' ? variables.setsAFinalizer
        : variables.made || variables.labelsAPod || variables.annotatesABackup || variables.stopsOldMembers || variables.keepsAService
      message: The operator may write only the objects that it made, add labels to a group's pods, and carry out a migration.
      reason: Forbidden
    - expression: >-
        request.resource.group != 'rbac.authorization.k8s.io' || (request.name.endsWith('-agent')
        && (request.resource.resource == 'roles' || (object.roleRef.kind == 'Role' && object.roleRef.name == request.name
        && object.?subjects.orValue([]).all(subject, subject.kind == 'ServiceAccount' && subject.namespace == request.namespace))))
      message: The operator may grant only a group's Role NAME-agent, to accounts of its namespace.
      reason: Forbidden
    - expression: >-
        request.resource.resource != 'roles' || object == null || object.?rules.orValue([]).all(rule, size(rule.resources) == 1
        && rule.verbs.all(verb, rule.resources[0] == 'pods' && verb in ['list', 'watch'] || size(rule.?resourceNames.orValue([])) > 0
        && (verb in ['get', 'list', 'watch'] || rule.resources[0] == 'leases' || rule.resources[0] == 'pods' && verb == 'delete')))
      message: The operator may put into a Role only what agents need.
      reason: Forbidden
    - expression: >-
        request.resource.resource != 'secrets' || object == null || object.?type.orValue('Opaque') == 'Opaque'
        || object.type.startsWith('servicebinding.io/')
      message: The operator may not ask for an account's token.
      reason: Forbidden
{{- end }}
