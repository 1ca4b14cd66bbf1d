# Short names, IDs from 11, ports with no names, pods that start in order, and claims that go with them.
apiVersion: v1
kind: ConfigMap
metadata: {name: old-config}
data:
  zoo.cfg: |
    tickTime=1000
    initLimit=20
    syncLimit=4
    dataDir=/data
    dataLogDir=/datalog
    maxClientCnxns=123
    reconfigEnabled=true
    quorumListenOnAllIPs=true
    admin.enableServer=false
    server.11=old-0.old-headless:2888:3888;2181
    server.12=old-1.old-headless:2888:3888;2181
    server.13=old-2.old-headless:2888:3888;2181
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: old}
spec:
  replicas: 3
  serviceName: old-headless
  persistentVolumeClaimRetentionPolicy: {whenScaled: Delete, whenDeleted: Delete}
  selector: {matchLabels: {app: old}}
  template:
    metadata: {labels: {app: old}}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: server
          image: docker.io/library/zookeeper:3.8.6
          command:
            - bash
            - -c
            - |
              echo $((${HOSTNAME##*-} + 11)) >/data/myid
              # A first leader whose own name did not resolve at its start commits nothing.
              until getent hosts $HOSTNAME.old-headless; do sleep 1; done
              cp /config/zoo.cfg /tmp/
              exec java -Xmx128m -Dzookeeper.extendedTypesEnabled=true -Dsun.net.inetaddr.negative.ttl=0 -cp 'lib/*:/conf' \
                org.apache.zookeeper.server.quorum.QuorumPeerMain /tmp/zoo.cfg
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          readinessProbe: {tcpSocket: {port: 2181}, periodSeconds: 2}
          volumeMounts: [{name: data, mountPath: /data}, {name: datalog, mountPath: /datalog}, {name: config, mountPath: /config}]
      volumes: [{name: config, configMap: {name: old-config}}]
  volumeClaimTemplates:
    - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}}
    - {metadata: {name: datalog}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 512Mi}}}}
---
apiVersion: v1
kind: Service
metadata: {name: old-headless}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: old}, ports: [{port: 2888}]}
---
apiVersion: v1
kind: Service
metadata: {name: old}
spec: {selector: {app: old}, ports: [{port: 2181}]}
