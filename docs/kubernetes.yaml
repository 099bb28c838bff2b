# Two replicas on one PostgreSQL. This example has not been applied to a cluster; see team.md.
# It needs a Secret:
#   kubectl create secret generic codemode \
#     --from-literal=DATABASE_URL='postgres://codemode:PASSWORD@postgres/codemode' \
#     --from-literal=ADMIN_TOKEN="$(openssl rand -hex 32)" \
#     --from-literal=DEV_TOKEN="$(openssl rand -hex 32)"
apiVersion: v1
kind: ConfigMap
metadata:
  name: codemode
data:
  servers.json: |
    {
      "database": "${DATABASE_URL}",
      "http": {
        "tokens": [
          {"name": "admin", "token": "${ADMIN_TOKEN}", "admin": true},
          {"name": "dev", "token": "${DEV_TOKEN}", "groups": ["dev"]}
        ]
      },
      "mcpServers": {
        "tracker": {"url": "http://tracker:8080/mcp", "groups": ["dev"]}
      },
      // The pod's memory limit must cover runs times memoryMB, and the server.
      "limits": {"runs": 8, "memoryMB": 256},
      // This file is read-only, so nothing could be installed.
      "registries": []
    }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: codemode-tools
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: codemode
spec:
  replicas: 2
  selector:
    matchLabels: {app: codemode}
  template:
    metadata:
      labels: {app: codemode}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # 5 s of preStop, 25 s of drain, and time to send the last replies and stop the upstreams.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: codemode
          image: codemode:local # built from the Dockerfile; put your own name here
          args: [serve, --http, ":8080", --config, /etc/codemode/servers.json]
          envFrom:
            - secretRef: {name: codemode}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # The drain refuses new calls, so the Service must stop sending them first.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/codemode, readOnly: true}
            - {name: home, mountPath: /data}
            - {name: tools, mountPath: /data/tools}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: codemode}
        - name: home
          emptyDir: {}
        - name: tools
          persistentVolumeClaim: {claimName: codemode-tools}
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: codemode
spec:
  selector: {app: codemode}
  # Sessions and pending questions live in one replica. An ingress hides the client's address, and needs its own affinity.
  sessionAffinity: ClientIP
  ports:
    - {name: http, port: 80, targetPort: http}
