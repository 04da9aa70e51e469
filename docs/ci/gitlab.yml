# .gitlab-ci.yml. The image holds stillclick and the app: see the Dockerfile beside this file.
default:
  image: registry.example.com/gui-tests
stages: [test, merge]

gui:
  stage: test
  parallel: 4
  script:
    - >
      stillclick run tests --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --workers 2 --retries 1 --global-timeout 30m
      --junit "shards/$CI_NODE_INDEX/junit.xml" --report "shards/$CI_NODE_INDEX/report"
  after_script:
    - cp .stillclick/store.db "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shards]
    reports:
      junit: shards/*/junit.xml

history:
  stage: merge
  when: always
  script:
    - stillclick merge shards/*/store.db
  artifacts:
    paths: [.stillclick/store.db]
