{{- /* Nobody gains through a resource a right that they lack without it. The built-in edit role has all of these. */}}
{{- if .Values.admissionPolicy.enabled }}
{{- $cluster := "request.kind.kind == 'ElectedCluster'" }}
{{- $group := "request.kind.kind == 'ElectedGroup'" }}
{{- $needs := list
  (list "variables.shapesPods" "create" "" "pods" "an ElectedCluster runs pods with any image, account and volume")
  (list (print $cluster " && has(variables.spec.service) && 'service' in variables.changed") "create" "" "services" "spec.service shapes a Service")
  (list (print $cluster " && 'networkPolicy' in variables.changed") "create" "networking.k8s.io" "networkpolicies" "spec.networkPolicy shapes a NetworkPolicy")
  (list (print $cluster " && 'auth' in variables.changed && has(variables.spec.auth) && variables.spec.auth != null && has(variables.spec.auth.userNamespaces)") "create" "networking.k8s.io" "networkpolicies" "spec.auth.userNamespaces shapes a NetworkPolicy")
  (list "variables.migrates" "update" "apps" "statefulsets" "spec.migrateFrom scales a StatefulSet to zero")
  (list "variables.migrates" "delete" "" "pods" "spec.migrateFrom stops the old members")
  (list "variables.migrates" "patch" "" "pods" "spec.migrateFrom decides which old members start")
  (list "variables.migrates" "update" "" "services" "spec.migrateFrom takes over Services")
  (list "variables.migrates" "create" "" "services" "spec.migrateFrom makes a Service for each old pod")
  (list "variables.migrates" "create" "networking.k8s.io" "networkpolicies" "spec.migrateFrom opens the old members to the new ones")
  (list "variables.migrates && (has(variables.spec.migrateFrom.credentialsSecretRef) || has(variables.spec.migrateFrom.secretRefs))" "get" "" "secrets" "spec.migrateFrom copies Secrets")
  (list "request.kind.kind == 'ElectedUser'" "get" "" "secrets" "an ElectedUser is a login, which it reads from and puts in Secrets")
  (list "request.kind.kind == 'ElectedBackup' && !variables.readsSecrets" "create" "" "pods" "a backup takes all of a cluster's data. For one to S3 with a Secret, the right to get secrets is enough")
  (list "variables.shapesGroup" "patch" "" "pods" "an ElectedGroup labels pods")
  (list "variables.shapesGroup" "create" "" "services" "an ElectedGroup makes a Service")
  (list "variables.shapesGroup && (has(variables.spec.probe) || has(variables.spec.load))" "get" "" "pods/proxy" "a probe is a request to the pods")
  (list "variables.hooks.exists(hook, has(hook.httpPost))" "create" "" "pods/proxy" "a hook is a request to the pods")
  (list "variables.hooks.exists(hook, has(hook.exec))" "create" "" "pods/exec" "a hook is a command in the pods")
  (list "variables.shapesGroup && (variables.spec.mode == 'Agent' || has(variables.spec.store))" "get" "" "secrets" "agents and stores use Secrets")
  (list "variables.shapesGroup && variables.spec.mode == 'Agent'" "delete" "" "pods" "agents may delete the pods of their group")
}}
{{ include "elected.policy" (list . ".rights") }}
  matchConstraints:
    resourceRules:
      - apiGroups: [elected.dev]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [electedclusters, electedgroups, electedbackups, electedusers]
  matchConditions:
    - {name: spec-changes, expression: oldObject == null || oldObject.spec != object.spec}
  variables:
    # Untyped, since each kind has other fields.
    - {name: spec, expression: dyn(object.spec)}
    - name: changed
      expression: >-
        variables.spec.filter(field, oldObject == null || !(field in oldObject.spec) || oldObject.spec[field] != object.spec[field])
        + (oldObject == null ? [] : oldObject.spec.filter(field, !(field in object.spec)))
    - name: shapesPods
      expression: >-
        {{ $cluster }} && variables.changed.exists(field,
        !(field in ['replicas', 'paused', 'hibernate', 'preferredLeaderID', 'minReadySeconds', 'replaceAfterSeconds']))
    - name: migrates
      expression: >-
        {{ $cluster }} && 'migrateFrom' in variables.changed && has(variables.spec.migrateFrom) && variables.spec.migrateFrom != null
    - name: shapesGroup
      expression: >-
        {{ $group }} && variables.changed.exists(field, !(field in ['pinnedPodName', 'failover']))
    - name: hooks
      expression: >-
        variables.shapesGroup ? ['promote', 'demote'].filter(hook, hook in object.spec).map(hook, object.spec[hook]) : []
    - name: readsSecrets
      expression: >-
        has(variables.spec.destination.s3) && has(variables.spec.destination.s3.credentialsSecretRef)
        && authorizer.group('').resource('secrets').namespace(request.namespace).check('get').allowed()
  validations:
    {{- range $needs }}
    {{- $resource := splitList "/" (index . 3) }}
    - expression: >-
        !({{ index . 0 }}) || authorizer.group('{{ index . 2 }}').resource('{{ first $resource }}')
        .subresource('{{ rest $resource | join "" }}').namespace(request.namespace).check('{{ index . 1 }}').allowed()
      message: {{ printf "You need the right to %s %s in this namespace, because %s." (index . 1) (index . 3) (index . 4) | quote }}
      reason: Forbidden
    {{- end }}
{{- end }}
