# Reviews what a pull request changes, and fails when its tests would miss a bug.
name: test-architect

on: pull_request

permissions:
  contents: read
  actions: read # for the SARIF upload in a private repository
  security-events: write # for the SARIF upload

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # --since needs the merge base
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install
        run: npm ci
      - name: Review the change
        run: node_modules/.bin/test-architect --since "origin/$GITHUB_BASE_REF" --format github --out "$RUNNER_TEMP/test-architect"
      - name: Keep the report
        id: report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: test-architect
          path: ${{ runner.temp }}/test-architect
          overwrite: true
      # A private repository has code scanning only with a licence. If yours does, set the variable CODE_SCANNING to true.
      - name: Send the findings to code scanning
        if: ${{ !cancelled() && steps.report.outputs.artifact-id != '' && (!github.event.repository.private || vars.CODE_SCANNING == 'true') }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/test-architect/report.sarif
          category: test-architect
