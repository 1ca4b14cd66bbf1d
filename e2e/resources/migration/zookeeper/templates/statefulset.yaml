{{- $name := .Release.Name }}
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}-scripts}
data:
  setup.sh: {{ .Files.Get "start.sh" | quote }}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ $name }}-client-auth}
stringData: {server-password: {{ quote .Values.auth.client.serverPasswords }}}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ $name }}-quorum-auth}
stringData: {quorum-learner-password: among-us, quorum-server-password: among-us}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: {{ $name }}}
spec:
  replicas: {{ .Values.replicaCount }}
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate}
  serviceName: {{ $name }}-headless
  selector: {matchLabels: {{ include "selector" . }}}
  template:
    metadata: {labels: {{ include "selector" . }}}
    spec:
      securityContext: {{ include "user" . }}
      containers:
        - name: zookeeper
          image: docker.io/library/zookeeper:{{ .Values.image.tag }}
          command: [bash, /scripts/setup.sh]
          securityContext: {{ include "restricted" . }}
          resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 384Mi}}
          env:
            - {name: BITNAMI_DEBUG, value: "false"}
            - {name: MIN_SERVER_ID, value: {{ quote .Values.minServerId }}}
            - {name: ZOO_PORT_NUMBER, value: "2181"}
            - {name: ZOO_TICK_TIME, value: "2000"}
            - {name: ZOO_INIT_LIMIT, value: "10"}
            - {name: ZOO_SYNC_LIMIT, value: "5"}
            - {name: ZOO_MAX_CLIENT_CNXNS, value: "60"}
            - {name: ZOO_MAX_SESSION_TIMEOUT, value: "40000"}
            - {name: ZOO_4LW_COMMANDS_WHITELIST, value: "srvr, mntr, ruok"}
            - {name: ZOO_HEAP_SIZE, value: "128"}
            - {name: ZOO_LOG_LEVEL, value: ERROR}
            - name: ZOO_SERVERS
              value: {{ range until (int .Values.replicaCount) }}{{ $name }}-{{ . }}.{{ include "domain" $ }}:2888:3888::{{ add . $.Values.minServerId }} {{ end }}
            - {name: ZOO_ENABLE_AUTH, value: {{ ternary "yes" "no" .Values.auth.client.enabled | quote }}}
            - {name: ZOO_ENABLE_QUORUM_AUTH, value: {{ ternary "yes" "no" .Values.auth.quorum.enabled | quote }}}
            {{- if .Values.auth.client.enabled }}
            - {name: ZOO_SERVER_USERS, value: {{ quote .Values.auth.client.serverUsers }}}
            - {name: ZOO_SERVER_PASSWORDS_FILE, value: /opt/bitnami/zookeeper/secrets/server-password}
            {{- end }}
            {{- if .Values.auth.quorum.enabled }}
            - {name: ZOO_QUORUM_LEARNER_USER, value: peer}
            - {name: ZOO_QUORUM_LEARNER_PASSWORD_FILE, value: /opt/bitnami/zookeeper/secrets/quorum-learner-password}
            - {name: ZOO_QUORUM_SERVER_USERS, value: peer}
            - {name: ZOO_QUORUM_SERVER_PASSWORDS_FILE, value: /opt/bitnami/zookeeper/secrets/quorum-server-password}
            {{- end }}
            {{- if .Values.tls.client.enabled }}
            - {name: ZOO_TLS_CLIENT_ENABLE, value: "true"}
            - {name: ZOO_TLS_PORT_NUMBER, value: "3181"}
            - {name: ZOO_TLS_CLIENT_AUTH, value: {{ .Values.tls.client.auth }}}
            {{- end }}
            {{- if .Values.tls.quorum.enabled }}
            - {name: ZOO_TLS_QUORUM_ENABLE, value: "true"}
            {{- end }}
            {{- with .Values.jvmFlags }}
            - {name: JVMFLAGS, value: {{ quote . }}}
            {{- end }}
            {{- range .Values.extraEnvVars }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: client, containerPort: 2181}
            - {name: follower, containerPort: 2888}
            - {name: election, containerPort: 3888}
            {{- if .Values.tls.client.enabled }}
            - {name: client-tls, containerPort: 3181}
            {{- end }}
          readinessProbe:
            exec: {command: [bash, -c, "exec 3<>/dev/tcp/127.0.0.1/2181 && printf ruok >&3 && grep -q imok <&3"]}
            periodSeconds: 2
            timeoutSeconds: 5
          volumeMounts:
            - {name: scripts, mountPath: /scripts}
            - {name: data, mountPath: /bitnami/zookeeper}
            - {name: zookeeper-secrets, mountPath: /opt/bitnami/zookeeper/secrets}
            {{- if .Values.tls.client.enabled }}
            - {name: client-certificates, mountPath: /certs}
            {{- end }}
      volumes:
        - {name: scripts, configMap: {name: {{ $name }}-scripts}}
        - name: zookeeper-secrets
          projected: {sources: [{secret: {name: {{ $name }}-client-auth}}, {secret: {name: {{ $name }}-quorum-auth}}]}
        {{- if .Values.tls.client.enabled }}
        - {name: client-certificates, secret: {secretName: {{ .Values.tls.client.existingSecret }}}}
        {{- end }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
