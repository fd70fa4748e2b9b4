# Analyses everything in incoming/ of a shared volume, in four shards, and writes to its reports/.
# Set the image and the claim. To change the number of shards, change `completions` and `--shard` together.
apiVersion: batch/v1
kind: Job
metadata:
  name: gatherlens-batch
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A pod that is killed is run again, and goes on where it stopped.
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      # 2 is a wrong call. 3 is a shard that finished with some bad archives. Neither improves on a retry.
      - action: FailIndex
        onExitCodes: { operator: In, values: [2, 3] }
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        # The user is the image's, or the one that OpenShift assigns. It must be able to write to reports/.
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: gatherlens
          image: registry.example.com/tools/gatherlens:0.1.0
          args:
            - batch
            - /data/incoming/*
            - --out=/data/reports
            - --shard=$(JOB_COMPLETION_INDEX)/4
            - --jobs=2
            - --max-memory=2GiB
            - --timeout=30m
          resources:
            requests: { cpu: '2', memory: 4608Mi }
            limits: { memory: 4608Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data/incoming, subPath: incoming, readOnly: true }
            - { name: data, mountPath: /data/reports, subPath: reports }
      volumes:
        - name: data
          # ReadWriteMany, unless all shards run on one node.
          persistentVolumeClaim: { claimName: gatherlens-data }
