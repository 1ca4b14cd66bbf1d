image: {tag: 3.5.33}
replicaCount: 1
clusterDomain: cluster.local
extraEnvVars: []
auth:
  rbac: {create: true, rootPassword: old-secret}
  client: {secureTransport: false, enableAuthentication: false, existingSecret: ""}
  peer: {secureTransport: false}
preUpgradeJob: {enabled: true}
# As the charts before version 11 did.
removeMemberOnContainerTermination: false
service: {annotations: {}, headless: {annotations: {}}}
