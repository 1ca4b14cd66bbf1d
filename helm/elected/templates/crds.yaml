{{- /* Templates, because Helm never upgrades what is in a chart's crds/ folder. */}}
{{- if .Values.crds.install }}
{{- $release := printf "%s/%s" .Release.Namespace .Release.Name }}
{{- $files := .Files.Glob "files/crds/*.yml" }}
{{- if lt (len $files) 4 }}
{{- fail "This copy of the chart lacks its CRDs, in files/crds. Fetch it whole, or install them yourself and set crds.install=false." }}
{{- end }}
{{- range $path, $_ := $files }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $marks := lookup $crd.apiVersion $crd.kind "" $crd.metadata.name | dig "metadata" "annotations" dict }}
{{- $owner := printf "%s/%s" (get $marks "meta.helm.sh/release-namespace") (get $marks "meta.helm.sh/release-name") }}
{{- if has $owner (list $release "/") }}
---
{{ merge $crd (dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep"))) | toYaml }}
{{- end }}
{{- end }}
{{- end }}
