# Reviews the whole suite each night on several machines, then merges their results into one verdict.
name: test-architect nightly

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4] # add numbers for more machines
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install
        run: npm ci
      - name: Restore earlier verdicts
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/test-architect-cache
          key: test-architect-shard-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: test-architect-shard-${{ matrix.shard }}-
      - name: Review this shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          TEST_ARCHITECT_CACHE_DIR: ${{ runner.temp }}/test-architect-cache
        run: node_modules/.bin/test-architect --depth full --shard "$SHARD" --out "$RUNNER_TEMP/shard"
      - name: Save the verdicts
        if: always() # a run that was cut short resumes from them
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/test-architect-cache
          key: test-architect-shard-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v6
        with:
          name: test-architect-shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard
          overwrite: true
          retention-days: 3

  merge:
    needs: shard
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install
        run: npm ci
      - uses: actions/download-artifact@v7
        with:
          pattern: test-architect-shard-*
          path: ${{ runner.temp }}/shards
      - name: Restore the history
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/test-architect/history.jsonl
          key: test-architect-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: test-architect-history-
      - name: Merge and decide
        run: node_modules/.bin/test-architect merge "$RUNNER_TEMP/shards" --format github --out "$RUNNER_TEMP/test-architect"
      - name: Save the history
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/test-architect/history.jsonl
          key: test-architect-history-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: test-architect
          path: ${{ runner.temp }}/test-architect
          overwrite: true
