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
  ports: [{name: client, port: 2379, targetPort: client}, {name: peer, port: 2380, targetPort: peer}]
---
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: {{ .Release.Name }}}
spec:
  podSelector: {matchLabels: {{ include "selector" . }}}
  policyTypes: [Ingress, Egress]
  ingress: [{ports: [{port: 2379}, {port: 2380}]}]
  egress: [{}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: {{ .Release.Name }}}
spec: {minAvailable: 51%, selector: {matchLabels: {{ include "selector" . }}}}
