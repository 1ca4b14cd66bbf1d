{{- /* RBAC cannot limit a right to the objects that its holder made, so this does. */}}
{{- if .Values.admissionPolicy.enabled }}
{{ include "elected.policy" (list . ".operator") }}
  matchConstraints:
    resourceRules:
      - apiGroups: ["", apps, batch, policy, networking.k8s.io, coordination.k8s.io, rbac.authorization.k8s.io, elected.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources:
          [pods, persistentvolumeclaims, services, configmaps, secrets, statefulsets, jobs, poddisruptionbudgets,
           networkpolicies, leases, roles, rolebindings, electedbackups, electedusers]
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
  validations:
    - expression: variables.made || variables.labelsAPod || variables.annotatesABackup
      message: The operator may write only the objects that it made, and add labels to a group's pods.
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
