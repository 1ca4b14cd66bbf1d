{{- /* What would undo a migration halfway, or start a second cluster from the old claims. It holds with no operator running. */}}
{{- if .Values.admissionPolicy.enabled }}
{{ include "elected.policy" (list . ".migration") }}
  matchConstraints:
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [statefulsets]}
      - {apiGroups: [elected.dev], apiVersions: [v1], operations: [DELETE], resources: [electedclusters]}
  variables:
    - {name: gate, expression: "{'name': 'elected.dev/migrated'}"}
  validations:
    - expression: >-
        request.operation != 'UPDATE' || !(variables.gate in dyn(oldObject).spec.template.spec.?schedulingGates.orValue([]))
        || variables.gate in dyn(object).spec.template.spec.?schedulingGates.orValue([]) || dyn(object).spec.replicas == 0
      message: >-
        An ElectedCluster has taken over from this StatefulSet, and its pods would form a second cluster.
        The scheduling gate elected.dev/migrated can be removed only while replicas is 0.
      reason: Forbidden
    - expression: >-
        request.operation != 'DELETE' || dyn(oldObject).?status.?migration.?phase.orValue('') != 'CuttingOver'
        || dyn(oldObject).spec.?paused.orValue(false) || has(namespaceObject.metadata.deletionTimestamp)
      message: >-
        Its members have votes in a migration that is not complete, so deleting it would cost the quorum.
        Wait for the phase Complete; or set spec.paused first, to delete it all the same.
      reason: Forbidden
---
{{- /* It must not hold up Jobs while the CRD is yet to be installed. */}}
{{ include "elected.policy" (list . ".migration-hooks") | replace "failurePolicy: Fail" "failurePolicy: Ignore" | replace "validationActions: [Deny]" "validationActions: [Deny]\n  paramRef: {selector: {}, parameterNotFoundAction: Allow}" }}
  paramKind: {apiVersion: elected.dev/v1, kind: ElectedCluster}
  matchConstraints:
    resourceRules:
      - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
  matchConditions:
    - name: is-an-upgrade-hook
      expression: object.metadata.?annotations[?'helm.sh/hook'].orValue('').matches('(pre|post)-(upgrade|rollback)')
    - name: is-the-old-clusters
      expression: >-
        params.?spec.?migrateFrom.?cutOver.orValue(false)
        && object.metadata.name.matches('^' + params.spec.migrateFrom.statefulSetRef.name + '-(pre|post)-?(upgrade|rollback)')
  validations:
    - expression: "false"
      messageExpression: >-
        'The ElectedCluster ' + params.metadata.name + ' has taken over from this release, and this hook would remove its members. '
        + 'Do not upgrade the release; uninstall it once the migration is complete.'
      reason: Forbidden
{{- end }}
