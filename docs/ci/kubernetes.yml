# kubectl apply -f kubernetes.yml. The image holds stillclick, the app and /suite/tests: see the Dockerfile beside this
# file. The claim gui-results must allow ReadWriteMany. Afterwards: stillclick merge /results/*/store.db
apiVersion: batch/v1
kind: Job
metadata:
  name: gui-tests
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 0  # a shard that fails is not run again, and does not end the others
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: registry.example.com/gui-tests
          workingDir: /suite
          command: [sh, -c]
          # Indexes count from 0. SQLite wants a local disk, so the results are copied out at the end.
          args:
            - |
              shard=$((JOB_COMPLETION_INDEX + 1))
              stillclick run tests --shard "$shard/4" --workers 2 --retries 1 --global-timeout 30m \
                --junit out/junit.xml --report out/report
              status=$?
              cp .stillclick/store.db out && cp -rT out "/results/$shard" && exit $status
          resources:
            requests: {cpu: 2, memory: 2Gi}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: gui-results}
