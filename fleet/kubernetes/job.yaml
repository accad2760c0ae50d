# One run on one node; jobs.sh fills it in. It is valid by the schema, and has not run on a cluster.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: shakedown-
  labels:
    app.kubernetes.io/name: shakedown
spec:
  # A retry would hide a fault that comes and goes.
  backoffLimit: 0
  activeDeadlineSeconds: 1800
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shakedown
    spec:
      restartPolicy: Never
      # This goes past the scheduler, so a cordoned node is tested too.
      nodeName: "@NODE@"
      # Otherwise the result would have the pod's name.
      hostname: "@HOST@"
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        - name: folder
          image: "@IMAGE@"
          command: ["mkdir", "-p", "/results/"]
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: ["ALL"]
          volumeMounts:
            - name: results
              mountPath: /results
      containers:
        - name: shakedown
          image: "@IMAGE@"
          args: ["run", "--gpus", "@GPUS@", "--out", "/results/%h.json"]
          resources:
            limits:
              nvidia.com/gpu: "@GPUS@"
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: ["ALL"]
          volumeMounts:
            - name: results
              mountPath: /results
            - name: config
              mountPath: /etc/shakedown
      volumes:
        - name: config
          configMap:
            name: shakedown-config
            optional: true
        - name: results
          persistentVolumeClaim:
            claimName: shakedown-results
