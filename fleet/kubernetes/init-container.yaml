# A pod whose work starts only if its GPUs pass the quick samples. It has not run on a cluster.
apiVersion: v1
kind: Pod
metadata:
  generateName: checked-work-
spec:
  # Otherwise the check would be tried until it passed.
  restartPolicy: Never
  initContainers:
    - name: shakedown
      image: "@IMAGE@"
      args: ["run", "--quick", "--budget", "30", "--step-timeout", "15", "--gpus", "1"]
      # The cause then shows in kubectl describe pod.
      terminationMessagePolicy: FallbackToLogsOnError
      resources:
        limits:
          # As many as the work has: the kubelet hands an init container's devices on.
          nvidia.com/gpu: "1"
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop: ["ALL"]
  containers:
    - name: work
      image: "@WORK@"
      resources:
        limits:
          nvidia.com/gpu: "1"
