apiVersion: v1
kind: Service
metadata:
  name: hitormiss
spec:
  selector: {app: hitormiss}
  ports:
    - {name: http, port: 80, targetPort: http}
