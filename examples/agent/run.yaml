# Two pods, of which only the leader runs its command.
apiVersion: elected.dev/v1
kind: ElectedGroup
metadata: {name: worker}
spec:
  selector: {matchLabels: {app: worker}}
  mode: Agent
---
# The operator grants the agents' rights to this account, so no other pod should use it.
apiVersion: v1
kind: ServiceAccount
metadata: {name: worker}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: worker}
spec:
  replicas: 2
  selector: {matchLabels: {app: worker}}
  template:
    metadata: {labels: {app: worker}}
    spec:
      serviceAccountName: worker
      securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
      initContainers:
        - name: elected
          image: localhost/elected:dev # the operator's image
          args: [install, /elected]
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: elected, mountPath: /elected}]
      containers:
        - name: app
          image: docker.io/library/busybox:1.37
          command: [/elected/elected, run, --group, worker, --]
          args: [sh, -c, 'echo "member $ELECTED_MEMBER_ID works in term $ELECTED_TERM"; exec sleep infinity']
          resources: {requests: {cpu: 100m}}
          readinessProbe: {httpGet: {path: /readyz, port: 7471}, periodSeconds: 2}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: elected, mountPath: /elected, readOnly: true}]
      volumes: [{name: elected, emptyDir: {}}]
