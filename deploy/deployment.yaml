apiVersion: apps/v1
kind: Deployment
metadata:
  name: hitormiss
spec:
  # The autoscaler sets the number of replicas.
  selector:
    matchLabels: {app: hitormiss}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: hitormiss}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise set HITORMISS_PORT to the Service's tcp:// address.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 75
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: hitormiss
          image: hitormiss:0.1.0 # Build the Dockerfile, push it, and name your copy here.
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: HITORMISS_DRAIN_SECONDS, value: "10"}
            - name: HITORMISS_API_KEYS
              valueFrom:
                secretKeyRef: {name: hitormiss, key: api-keys}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "1", memory: 768Mi}
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp # Used only with several workers, for their metrics and spare models.
          emptyDir: {sizeLimit: 256Mi}
