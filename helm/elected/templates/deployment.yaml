apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "elected.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "elected.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "elected.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "elected.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      serviceAccountName: {{ include "elected.name" . }}
      enableServiceLinks: false
      securityContext: {{ mergeOverwrite (fromYaml "{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}") (.Values.podSecurityContext | default dict) | toJson }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "elected.selector" . | nindent 14 }}
      {{- with pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- range $field, $value := . }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- end }}
      containers:
        - name: operator
          image: {{ include "elected.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [operator]
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: ELECTED_LEASE, value: {{ include "elected.name" . | quote }}}
            - {name: ELECTED_IMAGE, value: {{ include "elected.image" . | quote }}}
            - name: ELECTED_IMAGE_PULL_SECRETS
              value: "{{ range $index, $secret := .Values.imagePullSecrets }}{{ if $index }},{{ end }}{{ $secret.name }}{{ end }}"
            - {name: ELECTED_CLUSTER_DOMAIN, value: {{ .Values.clusterDomain | default "" | quote }}}
            - {name: ELECTED_REGISTRY, value: {{ include "elected.registry" . | quote }}}
            - {name: ELECTED_MONITORING_NAMESPACES, value: {{ .Values.monitoring.namespaces | default list | join "," | quote }}}
            - {name: ELECTED_NAMESPACES, value: {{ join "," .Values.watchNamespaces | quote }}}
            - {name: ELECTED_SELECTOR, value: {{ .Values.watchSelector | default "" | quote }}}
            - {name: ELECTED_MEMORY_MIB, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
            - {name: QUARKUS_LOG_CONSOLE_JSON_ENABLED, value: {{ eq .Values.logs.format "json" | quote }}}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: live, containerPort: 8081}
          startupProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 3
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 15
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext: {{ mergeOverwrite (fromYaml "{allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}") (.Values.securityContext | default dict) | toJson }}
          volumeMounts: {{ prepend (.Values.extraVolumeMounts | default list) (dict "name" "tmp" "mountPath" "/tmp") | toJson }}
      volumes: {{ prepend (.Values.extraVolumes | default list) (dict "name" "tmp" "emptyDir" dict) | toJson }}
