{{/* What the operator may do in the namespaces that it watches. */}}
{{- define "elected.rules" -}}
rules:
  - apiGroups: [elected.dev]
    resources: [electedclusters, electedbackups]
    verbs: [get, list, watch]
  # A cluster has a finalizer until the cut-over of its migration.
  - apiGroups: [elected.dev]
    resources: [electedclusters]
    verbs: [patch]
  - apiGroups: [elected.dev]
    resources: [electedclusters/status]
    verbs: [update]
  # It makes a user for each group whose store has logins.
  - apiGroups: [elected.dev]
    resources: [electedusers]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [elected.dev]
    resources: [electedusers/status]
    verbs: [update]
  # Their labels say which may hold users. In a Role, this gives a get of its own namespace alone.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # It creates pods to restore or recover a disk, and as a dry run, to refuse a bad template.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  # Only Events say why a volume is not provisioned or mounted.
  - apiGroups: [""]
    resources: [events]
    verbs: [create, list]
  - apiGroups: [""]
    resources: [persistentvolumeclaims, services, configmaps, secrets]
    verbs: [get, list, watch, create, update, delete]
  # These have the zones of the members' nodes, and keep the names of a cluster that was taken over.
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, create, update, delete]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, update, delete]
{{- end }}
