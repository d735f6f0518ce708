import path from 'node:path';
import { isCode } from '../../src/project/layout/names.js';
import { readWaivers } from '../../src/syntax/comments.js';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { syntaxErrors } from '../../src/syntax/syntax-errors.js';
import { readTestFiles } from '../../src/syntax/tests/read-test-files.js';
import { changedFiles, takeSnapshot } from '../../src/tdd/cycle/state.js';
import { scratchFolder, writeFiles } from '../support/project.js';
import { syntaxOf } from '../support/syntax.js';
import { IMPL, runOf, STARTED } from './support.js';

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

/**
 * The results of a test file as plain data. Every test passed unless `outcomes` has an error, or `absent`, under its title.
 * An error under the file's path kept it from loading.
 */
export function trialOf({ testFiles }, file, outcomes = {}) {
  const thrown = outcomes[file] ? [outcomes[file]] : [];
  const written = thrown.length > 0 ? [] : testFiles.find((facts) => facts.file === file).tests;
  const tests = written
    .filter(({ title }) => outcomes[title] !== 'absent')
    .map(({ id, describePath, title, line, mode }) => ({
      file,
      name: [...describePath, title].join(' > '),
      line,
      testId: id,
      state: outcomes[title] ? 'failed' : mode === 'skip' ? 'skipped' : 'passed',
      error: outcomes[title]?.message,
      thrown: outcomes[title],
      reach: null,
    }));
  return runOf(file, {}, { tests, thrown, errors: thrown.map(({ message }) => message) });
}

export const suiteOf = (parsed, outcomes) => parsed.project.tests.map((file) => trialOf(parsed, file, outcomes));

/** What a phase is given when the last one left the files `before`. Each text serves as its own hash. */
export function phaseInput({ before, outcomesBefore, edits, cycle = STARTED, options = {} }) {
  const earlier = readingOf(before);
  const snapshot = takeSnapshot(earlier, cycle, before, suiteOf(earlier, outcomesBefore));
  const now = Object.fromEntries(Object.entries({ ...before, ...edits }).filter(([, text]) => text !== null));
  return {
    cycle: { ...cycle, snapshots: { start: snapshot, last: snapshot } },
    parsed: readingOf(now),
    hashes: now,
    changed: changedFiles(before, now),
    options,
  };
}
