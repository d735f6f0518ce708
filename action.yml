name: test-architect
description: Would this test suite catch a real bug? Reviews the tests, annotates the code and fails on IMPROVE.

inputs:
  working-directory:
    description: The project's folder. Install its dependencies in an earlier step.
    default: .
  since:
    description: Review only what changed since the merge base with this ref. In a pull request, the base branch; set it to '' for the whole suite.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  depth:
    description: quick, standard or full.
  threshold:
    description: The lowest score that is approved.
  strict:
    description: Set to true to keep every finding's default severity.
    default: 'false'
  budget:
    description: A time limit, such as 10m.
  shard:
    description: This machine's part of the work, such as 2/4.
  project:
    description: A project of the test runner, or a workspace package, to review alone.
  config:
    description: The test-architect config file.
  merge:
    description: A folder that holds the report folder of every shard, or is that of the only one. The action then merges them and reviews nothing itself.
  out:
    description: The report folder, from the working directory.
    default: reports/test-architect
  cache:
    description: Set to false to keep no verdicts between runs.
    default: 'true'

outputs:
  decision:
    description: APPROVED or IMPROVE; empty when there is none.
    value: ${{ steps.review.outputs.decision }}
  score:
    description: From 0 to 100; empty when there is none.
    value: ${{ steps.review.outputs.score }}
  report:
    description: The absolute path of the report folder.
    value: ${{ steps.review.outputs.report }}

# Inputs reach the scripts through `env` only, so no value is ever read as shell code.
runs:
  using: composite
  steps:
    - name: Build test-architect
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH" || exit
        # The npm package comes built; a checkout of the repository does not.
        if [ ! -f dist/src/cli/main.js ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          npm run build
        fi

    - name: Restore earlier verdicts
      if: inputs.cache == 'true' && inputs.merge == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/test-architect-cache
        key: test-architect-${{ runner.os }}-${{ inputs.working-directory }}-${{ inputs.project }}-${{ inputs.shard }}-run-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: test-architect-${{ runner.os }}-${{ inputs.working-directory }}-${{ inputs.project }}-${{ inputs.shard }}-run-

    - name: Review
      id: review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_DEPTH: ${{ inputs.depth }}
        INPUT_THRESHOLD: ${{ inputs.threshold }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_OUT: ${{ inputs.out }}
        TEST_ARCHITECT_CACHE_DIR: ${{ runner.temp }}/test-architect-cache
      run: |
        args=()
        option() { if [ -n "$2" ]; then args+=("--$1=$2"); fi; }
        if [ -n "$INPUT_MERGE" ]; then
          args+=(merge "$INPUT_MERGE")
        else
          option since "$INPUT_SINCE"
          option depth "$INPUT_DEPTH"
          option threshold "$INPUT_THRESHOLD"
          option budget "$INPUT_BUDGET"
          option shard "$INPUT_SHARD"
          option project "$INPUT_PROJECT"
          option config "$INPUT_CONFIG"
          if [ "$INPUT_STRICT" = true ]; then args+=(--strict); fi
        fi
        status=0
        node "$GITHUB_ACTION_PATH/dist/src/cli/main.js" "${args[@]}" --format=github "--out=$INPUT_OUT" || status=$?
        # After any other status, a report in the folder may be an earlier run's.
        if [ "$status" -le 1 ]; then
          node -e '
            const out = require("node:path").resolve(process.env.INPUT_OUT);
            const { decision, score } = require(out + "/report.json").result;
            console.log(["decision=" + (decision ?? ""), "score=" + (score ?? ""), "report=" + out].join("\n"));
          ' >> "$GITHUB_OUTPUT"
        fi
        exit "$status"

    - name: Save the verdicts
      if: always() && inputs.cache == 'true' && inputs.merge == ''
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/test-architect-cache
        key: test-architect-${{ runner.os }}-${{ inputs.working-directory }}-${{ inputs.project }}-${{ inputs.shard }}-run-${{ github.run_id }}-${{ github.run_attempt }}
