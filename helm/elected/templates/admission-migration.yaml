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
        request.operation != 'UPDATE' || !(variables.gate in dyn(oldObject).spec.template.spec.?schedulingGates.orValue([]))
        || dyn(oldObject).status.?readyReplicas.orValue(0) == 0 || dyn(object).spec.updateStrategy.type == 'OnDelete'
      message: >-
        An ElectedCluster is taking over from this StatefulSet, and a rolling update would stop members that the quorum needs.
        Do not upgrade or sync the release; uninstall it once the migration is complete.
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
{{ include "elected.policy" (list . ".old-release") | replace "failurePolicy: Fail" "failurePolicy: Ignore" | replace "validationActions: [Deny]" "validationActions: [Deny]\n  paramRef: {selector: {}, parameterNotFoundAction: Allow}" }}
  paramKind: {apiVersion: elected.dev/v1, kind: ElectedCluster}
  matchConstraints:
    resourceRules:
      - {apiGroups: [batch, apps], apiVersions: [v1], operations: [CREATE], resources: [jobs, statefulsets]}
  matchConditions:
    - {name: has-taken-over, expression: "params.?status.?migratedFrom.hasValue()"}
  validations:
    - expression: >-
        !object.metadata.?annotations[?'helm.sh/hook'].orValue('').matches('(pre|post)-(upgrade|rollback)')
        || !object.metadata.name.matches('^' + params.status.migratedFrom + '-(pre|post)-?(upgrade|rollback)')
      messageExpression: >-
        'The ElectedCluster ' + params.metadata.name + ' has taken over from this release, and this hook would remove its members. '
        + 'Do not upgrade the release; uninstall it once the migration is complete.'
      reason: Forbidden
    - expression: >-
        request.kind.kind != 'StatefulSet' || object.metadata.name != params.status.migratedFrom || !has(params.spec.migrateFrom)
        || dyn(object).spec.template.spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'elected.dev/migrated')
      messageExpression: >-
        'The ElectedCluster ' + params.metadata.name + ' has taken over from a StatefulSet of this name, whose claims would form a second cluster. '
        + 'To use the name again, delete those claims and remove spec.migrateFrom.'
      reason: Forbidden
{{- end }}
