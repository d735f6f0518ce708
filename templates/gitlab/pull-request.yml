# Reviews what a merge request changes, and fails when its tests would miss a bug.
test-architect:
  image: node:24
  interruptible: true
  # Without `rules`, this job runs in the same pipelines as your other jobs that have none.
  # Give it a rule for merge requests only if they have one: GitLab would ignore the failures of those without.
  except:
    variables:
      - $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      - $CI_COMMIT_TAG
      - $CI_PIPELINE_SOURCE == "schedule"
  variables:
    GIT_DEPTH: '0' # --since needs the merge base
  before_script:
    - npm ci
  script:
    # The first variable is set in merged results pipelines, the second in any merge request pipeline.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-origin/$CI_DEFAULT_BRANCH}}"
    - node_modules/.bin/test-architect --since "$base" --out "$CI_PROJECT_DIR/reports/test-architect"
  artifacts:
    when: always
    paths:
      - reports/test-architect
    reports:
      codequality: reports/test-architect/codequality.json
