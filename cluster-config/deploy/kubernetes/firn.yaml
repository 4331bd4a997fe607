apiVersion: v1
kind: ServiceAccount
metadata: {name: firn}
---
# Cluster Bootstrap lists the pods.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: firn}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: firn}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: firn}
subjects:
  - {kind: ServiceAccount, name: firn}
---
# A session lives on one node.
apiVersion: v1
kind: Service
metadata: {name: firn}
spec:
  selector: {app: firn}
  sessionAffinity: ClientIP
  ports:
    - {name: http, port: 8080}
---
apiVersion: v1
kind: Service
metadata: {name: firn-nodes}
spec:
  selector: {app: firn}
  clusterIP: None
  publishNotReadyAddresses: true
  ports:
    - {name: cluster, port: 25520}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: firn}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: firn}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: firn}
spec:
  replicas: 3
  serviceName: firn-nodes
  # No node is ready until two have found each other.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: firn}
  template:
    metadata:
      labels: {app: firn}
    spec:
      serviceAccountName: firn
      terminationGracePeriodSeconds: 120
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: firn
          image: firn
          envFrom:
            - secretRef: {name: firn}
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          ports:
            - {name: http, containerPort: 8080}
            - {name: cluster, containerPort: 25520}
            - {name: management, containerPort: 8558}
          resources:
            requests: {cpu: "2", memory: 8Gi}
            limits: {memory: 8Gi}
          # An outage of the journal makes a node unready, and is no reason to restart it.
          startupProbe:
            tcpSocket: {port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            tcpSocket: {port: http}
          readinessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 2
          volumeMounts:
            - {name: config, mountPath: /etc/firn, readOnly: true}
            - {name: tls, mountPath: /etc/firn-tls, readOnly: true}
            - {name: data, mountPath: /data}
      volumes:
        - name: config
          configMap: {name: firn}
        - name: tls
          secret: {secretName: firn-tls}
        # Cache, spills and inboxes. Nothing in it needs to outlive the pod.
        - name: data
          emptyDir: {}
