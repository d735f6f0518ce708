import path from 'node:path';
import { isCode } from '../../src/project/layout/names.js';
import { readWaivers } from '../../src/syntax/comments.js';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { syntaxErrors } from '../../src/syntax/syntax-errors.js';
import { readTestFiles } from '../../src/syntax/tests/read-test-files.js';
import { changedFiles, takeSnapshot } from '../../src/tdd/cycle/state.js';
import { runFiles } from '../../src/tdd/run-tests.js';
import { scratchFolder, writeFiles } from '../support/project.js';
import { syntaxOf } from '../support/syntax.js';
import { IMPL, STARTED } from './support.js';

export const assertion = (message) => ({ name: 'AssertionError', message, kind: 'assertion' });
export const crash = (message, stack) => ({ name: 'TypeError', message, stack, kind: 'crash' });

/** Writes a project and parses it. As in a cycle, an implementation that does not exist is read as empty. */
export function readingOf(files, config) {
  const root = scratchFolder();
  writeFiles(root, files);
  const syntax = syntaxOf(
    Object.fromEntries(Object.entries({ [IMPL]: '', ...files }).filter(([file]) => isCode(file))),
    config,
  );
  const resolveImport = (from, specifier) =>
    specifier.endsWith('.vue') ? path.posix.join(from, '..', specifier) : syntax.project.resolveImport(from, specifier);
  return {
    project: { ...syntax.project, root, resolveImport },
    syntax,
    sources: readSources(syntax),
    testFiles: readTestFiles(syntax),
    waivers: readWaivers(syntax),
    syntaxErrors: syntaxErrors(syntax),
  };
}

function resultOf({ file, tests }, outcomes) {
  const done = { end: 'done', effects: [], errors: [], tests: [] };
  if (outcomes[file]) return { ...done, errors: [outcomes[file]] };
  const results = tests
    .filter(({ title }) => outcomes[title] !== 'absent')
    .map(({ describePath, title, line, mode }, index) => {
      const error = outcomes[title];
      return {
        index,
        path: [...describePath, title],
        line,
        error,
        state: error ? 'failed' : mode === 'skip' ? 'skipped' : 'passed',
      };
    });
  return { ...done, tests: results };
}

/**
 * A project whose trials have the stated outcomes, so that no process starts. Every test passes unless `outcomes` has an error,
 * or `absent`, under its title; an error under a path keeps that file from loading. `overlaid` is for trials with an overlay.
 */
export function benchOf(files, outcomes = {}, overlaid = outcomes) {
  const reading = readingOf(files);
  const overlays = [];
  const first = {
    info: { testFiles: reading.project.tests.map((file) => ({ file, project: '' })) },
    async run({ file, overlay }) {
      if (overlay) overlays.push(Object.fromEntries(overlay));
      return resultOf(
        reading.testFiles.find((facts) => facts.file === file.file),
        overlay ? overlaid : outcomes,
      );
    },
  };
  const share = (items, work) => Promise.all(items.map((item) => work(first, item)));
  return { ...reading, overlays, pool: { first, share } };
}

/** What a phase is given when the last one left the files `before`. Each text serves as its own hash. */
export async function phaseInput({ before, outcomesBefore, edits, outcomes, overlaid, cycle = STARTED, options = {} }) {
  const earlier = benchOf(before, outcomesBefore);
  const snapshot = takeSnapshot(earlier, cycle, before, await runFiles(earlier, {}));
  const now = Object.fromEntries(Object.entries({ ...before, ...edits }).filter(([, text]) => text !== null));
  return {
    cycle: { ...cycle, snapshots: { start: snapshot, last: snapshot } },
    runnable: benchOf(now, outcomes, overlaid),
    hashes: now,
    changed: changedFiles(before, now),
    options,
  };
}
