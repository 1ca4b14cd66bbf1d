# As another operator leaves it: flags, short names, and a client port of its own.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: old}
spec:
  replicas: 3
  serviceName: old-headless
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: old}}
  template:
    metadata: {labels: {app: old}}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: server
          image: gcr.io/etcd-development/etcd:v3.5.16
          command: [etcd]
          args:
            - --name=$(POD)
            - --data-dir=/data/etcd
            - --listen-client-urls=http://0.0.0.0:4001
            - --listen-peer-urls=http://0.0.0.0:2380
            - --advertise-client-urls=http://$(POD).old-headless:4001
            - --initial-advertise-peer-urls=http://$(POD).old-headless:2380
            - --initial-cluster=old-0=http://old-0.old-headless:2380,old-1=http://old-1.old-headless:2380,old-2=http://old-2.old-headless:2380
            - --max-txn-ops
            - "300"
          env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
          ports: [{name: client, containerPort: 4001}]
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          readinessProbe: {httpGet: {path: /health, port: client}, periodSeconds: 2}
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
apiVersion: v1
kind: Service
metadata: {name: old-headless}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: old}, ports: [{port: 2380}]}
---
apiVersion: v1
kind: Service
metadata: {name: old}
spec: {selector: {app: old}, ports: [{port: 4001, targetPort: client}]}
