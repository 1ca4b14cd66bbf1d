{{- if .Values.rbac.aggregate }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "elected.globalName" . }}-view
  labels:
    {{- include "elected.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [elected.dev]
    resources: ["*"]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "elected.globalName" . }}-edit
  labels:
    {{- include "elected.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  # Not status: the operator records its steps there.
  - apiGroups: [elected.dev]
    resources: [electedclusters, electedclusters/scale, electedgroups, electedbackups, electedusers]
    verbs: [create, update, patch, delete, deletecollection]
---
# What a controller of the Service Binding specification needs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "elected.globalName" . }}-service-bindings
  labels:
    {{- include "elected.labels" . | nindent 4 }}
    servicebinding.io/controller: "true"
rules:
  - apiGroups: [elected.dev]
    resources: [electedusers]
    verbs: [get, list, watch]
{{- end }}
