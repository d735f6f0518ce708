# Reviews the whole suite on several machines, then merges their results into one verdict.
# It runs in scheduled pipelines: add one under Build > Pipeline schedules.
# A schedule also starts your other jobs, deployments included, unless their rules leave it out.
.test-architect-nightly:
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  before_script:
    - npm ci

test-architect-shard:
  extends: .test-architect-nightly
  parallel: 4
  timeout: 2h
  variables:
    # GitLab caches only what is inside the checkout, and an install empties node_modules.
    TEST_ARCHITECT_CACHE_DIR: $CI_PROJECT_DIR/.test-architect-cache
  cache:
    key: test-architect-shard-$CI_NODE_INDEX
    when: always # a run that failed resumes from it
    paths:
      - .test-architect-cache
  script:
    - node_modules/.bin/test-architect --depth full --shard "${CI_NODE_INDEX:-1}/$CI_NODE_TOTAL" --out "$CI_PROJECT_DIR/reports/shards/${CI_NODE_INDEX:-1}"
  artifacts:
    expire_in: 3 days
    paths:
      - reports/shards

test-architect-merge:
  extends: .test-architect-nightly
  needs: [test-architect-shard]
  cache:
    key: test-architect-history
    when: always
    paths:
      - reports/test-architect/history.jsonl
  script:
    - node_modules/.bin/test-architect merge "$CI_PROJECT_DIR/reports/shards" --out "$CI_PROJECT_DIR/reports/test-architect"
  artifacts:
    when: always
    paths:
      - reports/test-architect
    reports:
      codequality: reports/test-architect/codequality.json
