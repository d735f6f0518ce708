# Reviews what a merge request changes, and fails when its tests would miss a bug.
test-architect:
  image: node:24
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: '0' # --since needs the merge base
  before_script:
    - npm ci
  script:
    # The first variable is set only in merged results pipelines.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - node_modules/.bin/test-architect --since "$base" --out "$CI_PROJECT_DIR/reports/test-architect"
  artifacts:
    when: always
    paths:
      - reports/test-architect
    reports:
      codequality: reports/test-architect/codequality.json
