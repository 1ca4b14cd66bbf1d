{{- define "selector" -}}
{app.kubernetes.io/name: zookeeper, app.kubernetes.io/instance: {{ .Release.Name }}, app.kubernetes.io/component: zookeeper}
{{- end }}
{{- define "domain" -}}
{{ .Release.Name }}-headless.{{ .Release.Namespace }}.svc.{{ .Values.clusterDomain }}
{{- end }}
{{- define "restricted" -}}
{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
{{- end }}
{{- define "user" -}}
{runAsNonRoot: true, runAsUser: 1001, fsGroup: 1001, seccompProfile: {type: RuntimeDefault}}
{{- end }}
