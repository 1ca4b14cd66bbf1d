image: {tag: 3.9.4}
replicaCount: 1
minServerId: 1
clusterDomain: cluster.local
jvmFlags: ""
extraEnvVars: []
auth:
  client: {enabled: false, serverUsers: "", serverPasswords: ""}
  quorum: {enabled: false}
tls:
  client: {enabled: false, existingSecret: "", auth: none}
  quorum: {enabled: false}
service: {annotations: {}, headless: {annotations: {}}}
networkPolicy: {allowExternal: true, allowExternalEgress: true}
