import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { publish } from '../../src/cli/publish.js';
import { mutant, tests } from '../rubric/evidence.js';
import { read, scratchFolder, writeFiles } from '../support/project.js';
import { soundEvidence, unjudgedEvidence } from './evidence.js';
import { outcomeOf } from './in-process.js';

function published(dir, evidence, { format = 'text', out = path.join(dir, 'out'), history, env } = {}) {
  return outcomeOf(dir, () => publish(evidence, { format, out, history, pathPrefix: 'web/' }), env);
}

const hollowEvidence = () => soundEvidence({ tests: tests(1, 'hollow', { takes: ['price'] }) });

test.each([
  ['APPROVED', 0, soundEvidence],
  ['IMPROVE', 1, hollowEvidence],
  ['NO DECISION', 2, unjudgedEvidence],
  ['STATIC REVIEW', 0, () => soundEvidence({ mode: 'static', run: null, independence: null })],
])('%s ends with exit code %i', async (label, exitCode, gather) => {
  const outcome = await published(scratchFolder(), gather());
  expect([outcome.stdout.split('  ')[0], outcome.exitCode]).toEqual([label, exitCode]);
});

test.each([
  ['json', 'report.json'],
  ['gitlab', 'codequality.json'],
])('prints as %s what it writes to %s', async (format, file) => {
  const dir = scratchFolder();
  const { stdout } = await published(dir, hollowEvidence(), { format });
  expect(stdout).toBe(read(dir, `out/${file}`));
});

test.each([
  ['below the current one', 'shop/..out', () => path.join('..out', 'index.html')],
  ['that is the current one', 'shop', () => 'index.html'],
  ['elsewhere', 'out', (top) => path.join(top, 'out', 'index.html')],
])('points to the scorecard in a folder %s', async (_, folder, shown) => {
  const top = scratchFolder();
  fs.mkdirSync(path.join(top, 'shop'));
  const { stdout } = await published(path.join(top, 'shop'), soundEvidence(), { out: path.join(top, folder) });
  expect(stdout.split('\n').at(-2)).toBe(`Full report: ${shown(top)} (also report.md and report.json)`);
});

test('writes nothing when one mutant is rechecked', async () => {
  const dir = scratchFolder();
  const { stdout, exitCode } = await published(
    dir,
    soundEvidence({ only: { mutant: 'c9d1' }, mutants: [mutant('c9d1', 'logic', 'killed')] }),
  );
  expect([stdout.split('\n')[0], exitCode, fs.readdirSync(dir)]).toEqual([
    'KILLED  mutant c9d1 at src/till.ts:1',
    0,
    [],
  ]);
});

describe('the history', () => {
  test('in the report folder gives the next review its trend', async () => {
    const dir = scratchFolder();
    await published(dir, soundEvidence());
    const { stdout } = await published(dir, soundEvidence(), { format: 'json' });
    expect(JSON.parse(stdout).trend).toEqual({
      since: { timestamp: '2026-01-01T00:00:00.000Z', commit: null, score: 100 },
      new_issues: [],
      mended_issues: [],
    });
  });

  test('that the user names has its damage noted in the review', async () => {
    const dir = scratchFolder();
    writeFiles(dir, { 'runs.jsonl': '{"vers' });
    const { stdout } = await published(dir, soundEvidence(), { format: 'json', history: 'runs.jsonl' });
    expect(JSON.parse(stdout).notices).toEqual([
      'Skipped line 1 of runs.jsonl: incomplete or damaged, and safe to delete.',
    ]);
  });
});

describe('the job summary', () => {
  const EARLIER = '# Lint\n';

  test.each([
    ['gains the Markdown report', 'github', 'summary.md', (dir) => `${EARLIER}${read(dir, 'out/report.md')}\n`],
    ['is left alone', 'text', 'summary.md', () => EARLIER],
    ['is not looked for outside GitHub', 'github', undefined, () => EARLIER],
  ])('%s under --format %s', async (_, format, file, expected) => {
    const dir = scratchFolder();
    writeFiles(dir, { 'summary.md': EARLIER });
    const { exitCode } = await published(dir, soundEvidence(), { format, env: { GITHUB_STEP_SUMMARY: file } });
    expect([exitCode, read(dir, 'summary.md')]).toEqual([0, expected(dir)]);
  });

  test('is named when it cannot be written', async () => {
    const { error } = await published(scratchFolder(), soundEvidence(), {
      format: 'github',
      env: { GITHUB_STEP_SUMMARY: 'out' },
    });
    expect(error).toBe('Cannot write out (EISDIR).\nMake that place writable, or choose another one.');
  });
});
