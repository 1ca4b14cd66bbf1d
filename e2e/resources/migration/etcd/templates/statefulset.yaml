{{- $name := .Release.Name }}
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}-scripts}
data:
  member.sh: {{ .Files.Get "member.sh" | quote }}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ $name }}}
stringData: {etcd-root-password: {{ quote .Values.auth.rbac.rootPassword }}}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ $name }}-jwt-token}
data:
  jwt-token.pem: {{ lookup "v1" "Secret" .Release.Namespace (print $name "-jwt-token") | dig "data" "jwt-token.pem" (genPrivateKey "rsa" | b64enc) }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: {{ $name }}}
spec:
  replicas: {{ .Values.replicaCount }}
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate}
  serviceName: {{ $name }}-headless
  selector: {matchLabels: {{ include "selector" . }}}
  template:
    metadata: {labels: {{ include "selector" . }}}
    spec: {{- include "pod" (list . "start") | nindent 6 }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
{{- if .Values.preUpgradeJob.enabled }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}-pre-upgrade
  annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: before-hook-creation}
spec:
  template:
    spec:
      restartPolicy: Never
      {{- include "pod" (list . "upgrade") | nindent 6 }}
{{- end }}
