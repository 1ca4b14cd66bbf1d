# Three web servers that know nothing of elections. The Service web-leader reaches the one that leads.
apiVersion: elected.dev/v1
kind: ElectedGroup
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  ports: [{name: http, port: 8080}]
  probe: {httpGet: {path: /, port: 8080}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: app
          image: docker.io/library/busybox:1.37
          command: [sh, -c, 'cd /tmp && hostname >index.html && exec httpd -f -p 8080']
          resources: {requests: {cpu: 20m}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
