{{- define "selector" -}}
{app.kubernetes.io/name: etcd, app.kubernetes.io/instance: {{ .Release.Name }}, app.kubernetes.io/component: etcd}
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
{{- /* The image has no shell, so one is copied in. */}}
{{- define "pod" }}
{{- $top := first . }}
{{- $name := $top.Release.Name }}
{{- $auth := $top.Values.auth }}
{{- $client := ternary "https" "http" $auth.client.secureTransport }}
{{- $peer := ternary "https" "http" $auth.peer.secureTransport }}
{{- $members := list }}
{{- range until (int $top.Values.replicaCount) }}
{{- $members = append $members (printf "%s-%d=%s://%s-%d.%s:2380" $name . $peer $name . (include "domain" $top)) }}
{{- end }}
securityContext: {{ include "user" $top }}
enableServiceLinks: false
volumes:
  - {name: shell, emptyDir: {}}
  - {name: scripts, configMap: {name: {{ $name }}-scripts}}
  - {name: etcd-secrets, projected: {sources: [{secret: {name: {{ $name }}}}]}}
  - {name: etcd-jwt-token, secret: {secretName: {{ $name }}-jwt-token}}
  {{- if $auth.client.secureTransport }}
  - {name: etcd-client-certs, secret: {secretName: {{ $auth.client.existingSecret }}}}
  {{- end }}
initContainers:
  - name: shell
    image: docker.io/library/busybox:1.37
    command: [sh, -c, cp -R /bin/. /shell]
    securityContext: {{ include "restricted" $top }}
    volumeMounts: [{name: shell, mountPath: /shell}]
containers:
  - name: etcd
    image: gcr.io/etcd-development/etcd:v{{ $top.Values.image.tag }}
    command: [/bin/sh, /scripts/member.sh, {{ last . }}]
    securityContext: {{ include "restricted" $top }}
    resources: {requests: {cpu: 50m, memory: 128Mi}}
    env:
      - {name: BITNAMI_DEBUG, value: "false"}
      - {name: PATH, value: "/bin:/usr/local/bin"}
      - {name: MY_POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
      - {name: ETCD_ON_K8S, value: "yes"}
      - {name: ETCD_NAME, value: $(MY_POD_NAME)}
      - {name: ETCD_DATA_DIR, value: /bitnami/etcd/data}
      - {name: ETCD_LOG_LEVEL, value: info}
      {{- if $auth.rbac.create }}
      - {name: ETCD_ROOT_PASSWORD_FILE, value: /opt/bitnami/etcd/secrets/etcd-root-password}
      {{- end }}
      - {name: ETCD_AUTH_TOKEN, value: "jwt,priv-key=/opt/bitnami/etcd/certs/token/jwt-token.pem,sign-method=RS256,ttl=10m"}
      - {name: ETCD_ADVERTISE_CLIENT_URLS, value: "{{ $client }}://$(MY_POD_NAME).{{ include "domain" $top }}:2379"}
      - {name: ETCD_LISTEN_CLIENT_URLS, value: "{{ $client }}://0.0.0.0:2379"}
      - {name: ETCD_INITIAL_ADVERTISE_PEER_URLS, value: "{{ $peer }}://$(MY_POD_NAME).{{ include "domain" $top }}:2380"}
      - {name: ETCD_LISTEN_PEER_URLS, value: "{{ $peer }}://0.0.0.0:2380"}
      - {name: ETCD_INITIAL_CLUSTER_TOKEN, value: etcd-cluster-k8s}
      - {name: ETCD_INITIAL_CLUSTER, value: {{ join "," $members | quote }}}
      - {name: ETCD_CLUSTER_DOMAIN, value: {{ include "domain" $top }}}
      {{- if $auth.client.secureTransport }}
      - {name: ETCD_CERT_FILE, value: /certs/tls.crt}
      - {name: ETCD_KEY_FILE, value: /certs/tls.key}
      {{- end }}
      {{- if $auth.client.enableAuthentication }}
      - {name: ETCD_CLIENT_CERT_AUTH, value: "true"}
      - {name: ETCD_TRUSTED_CA_FILE, value: /certs/ca.crt}
      {{- end }}
      {{- if $auth.peer.secureTransport }}
      - {name: ETCD_PEER_CERT_FILE, value: /certs/tls.crt}
      - {name: ETCD_PEER_KEY_FILE, value: /certs/tls.key}
      - {name: ETCD_PEER_CLIENT_CERT_AUTH, value: "true"}
      - {name: ETCD_PEER_TRUSTED_CA_FILE, value: /certs/ca.crt}
      {{- end }}
      {{- range $top.Values.extraEnvVars }}
      - {{ toJson . }}
      {{- end }}
    volumeMounts:
      - {name: shell, mountPath: /bin}
      - {name: scripts, mountPath: /scripts}
      - {name: etcd-secrets, mountPath: /opt/bitnami/etcd/secrets}
      - {name: etcd-jwt-token, mountPath: /opt/bitnami/etcd/certs/token/}
      {{- if $auth.client.secureTransport }}
      - {name: etcd-client-certs, mountPath: /certs}
      {{- end }}
    {{- if eq (last .) "start" }}
      - {name: data, mountPath: /bitnami/etcd}
    ports: [{name: client, containerPort: 2379}, {name: peer, containerPort: 2380}]
    readinessProbe: {tcpSocket: {port: client}, periodSeconds: 2}
    {{- if $top.Values.removeMemberOnContainerTermination }}
    lifecycle: {preStop: {exec: {command: [/bin/sh, /scripts/member.sh, stop]}}}
    {{- end }}
    {{- end }}
{{- end }}
