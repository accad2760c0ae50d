# Holds the claim open while collect.sh copies from it. It has not run on a cluster.
apiVersion: v1
kind: Pod
metadata:
  generateName: shakedown-collector-
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  automountServiceAccountToken: false
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  containers:
    - name: collector
      image: "@IMAGE@"
      # It ends by itself, should the script be killed.
      command: ["sleep", "1800"]
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop: ["ALL"]
      volumeMounts:
        - name: results
          mountPath: /results
          readOnly: true
  volumes:
    - name: results
      persistentVolumeClaim:
        claimName: shakedown-results
