image:
  # Build the Dockerfile and push it where your nodes can pull it.
  repository: localhost/elected
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
# For the operator's pods. Backup and recovery pods run its image too, and use the Secrets of these names
# in their own namespace. Members take theirs from spec.podTemplate.
imagePullSecrets: []

# Replaces the registry host of the operator's image and of the engines' images: with
# "mirror.example/all", docker.io/library/zookeeper becomes mirror.example/all/library/zookeeper.
registry: ""

# Empty means all. With a list, the operator gets a Role in each and no cluster-wide rights.
watchNamespaces: []
# A label selector, such as "shard=a", for the resources that this release manages. Empty means all.
# No resource may be watched by two releases.
watchSelector: ""

crds:
  # Install and upgrade the CRDs, but for those of another release. Uninstalling always keeps them.
  install: true

# The DNS domain in the addresses that clients are given. If empty, it is read from the operator's own search path.
clusterDomain: ""

admissionPolicy:
  # Refuse bad settings at `kubectl apply`, require of a resource's author the rights that it uses,
  # and confine the operator to the objects that it made. docs/security.md has the details.
  enabled: true

rbac:
  # Let the built-in view, edit and admin roles cover the custom resources.
  aggregate: true

flowSchema:
  # Have a busy API server take the operator's own lease before other requests. Never with watchNamespaces.
  enabled: true

logs:
  # text or json.
  format: text

monitoring:
  # Where Prometheus runs. NetworkPolicies open the operator's and the members' metrics to these.
  namespaces: [monitoring]
  # For the Prometheus Operator: scrape the operator and every cluster's members.
  podMonitor:
    enabled: false
    # Those by which your Prometheus picks it, such as {release: kube-prometheus-stack}.
    labels: {}
    interval: 30s
  # For the Prometheus Operator: the rules in files/alerts.yaml, but for those named in `except`.
  alerts:
    enabled: false
    labels: {}
    except: []
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}

# One replica leads, and the others stand by.
replicas: 2
# The requests fit 10 clusters and 100 groups. docs/installing.md has those for more.
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 512Mi}
env: []
# The operator dials members at their pod addresses, so it stays out of service meshes.
podAnnotations:
  linkerd.io/inject: disabled
  consul.hashicorp.com/connect-inject: "false"
  cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
podLabels:
  sidecar.istio.io/inject: "false"
  istio.io/dataplane-mode: none
  kuma.io/sidecar-injection: disabled
# Merged over the restricted defaults, which name no user, so that OpenShift can pick one.
podSecurityContext: {}
securityContext: {}
serviceAccount:
  annotations: {}
extraVolumes: []
extraVolumeMounts: []
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}
priorityClassName: ""
