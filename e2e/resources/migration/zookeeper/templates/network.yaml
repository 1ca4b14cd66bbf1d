{{- range $headless := list false true }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $.Release.Name }}{{ if $headless }}-headless{{ end }}
  annotations: {{ ternary $.Values.service.headless.annotations $.Values.service.annotations $headless | toJson }}
spec:
  {{- if $headless }}
  clusterIP: None
  publishNotReadyAddresses: true
  {{- end }}
  selector: {{ include "selector" $ }}
  ports:
    - {name: tcp-client, port: 2181, targetPort: client}
    - {name: tcp-follower, port: 2888, targetPort: follower}
    - {name: tcp-election, port: 3888, targetPort: election}
    {{- if $.Values.tls.client.enabled }}
    - {name: tcp-client-tls, port: 3181, targetPort: client-tls}
    {{- end }}
---
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: {{ .Release.Name }}}
spec:
  podSelector: {matchLabels: {{ include "selector" . }}}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 2181}]
      {{- if not .Values.networkPolicy.allowExternal }}
      from: [{podSelector: {matchLabels: {{ dict (print .Release.Name "-client") "true" | toJson }}}}]
      {{- end }}
    - {ports: [{port: 2888}, {port: 3888}], from: [{podSelector: {matchLabels: {{ include "selector" . }}}}]}
  egress:
    {{- if .Values.networkPolicy.allowExternalEgress }}
    - {}
    {{- else }}
    - ports: [{port: 53, protocol: UDP}, {port: 53}]
    - to: [{podSelector: {matchLabels: {{ include "selector" . }}}}]
    {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: {{ .Release.Name }}}
spec: {maxUnavailable: 1, selector: {matchLabels: {{ include "selector" . }}}}
