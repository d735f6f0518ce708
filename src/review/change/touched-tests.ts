import path from 'node:path';
import { oneOf, RUN_CONFIG_TOOLS } from '../../frameworks/conventions.js';
import type { LineRange } from '../../model/evidence.js';
import type { Project } from '../../model/project.js';
import { hasHelperName, isCode, isTestMaterial } from '../../project/layout/names.js';
import type { Syntax } from '../../syntax/syntax.js';
import { openBaseSyntax } from './base-syntax.js';
import { pathsOf, pathToday, type ChangedFile, type Diff } from './diff.js';
import { pairOff } from './pair-off.js';
import { piecesOf, type Piece } from './test-pieces.js';

export const WHOLE_FILE: LineRange[] = [[0, Infinity]];
const RUNNER_CONFIG = new RegExp(String.raw`(^|/)${oneOf(RUN_CONFIG_TOOLS)}[.-][^/]*\.([cm]?[jt]s|json)$`);

/** What a change did that might leave the tests weaker. Paths and lines are those of the base. */
export interface Touched {
  /** For each test file, the lines of the tests that were removed or edited. */
  tests: Map<string, LineRange[]>;
  /** Helpers, fixtures, snapshots, mocks and configs. */
  supports: string[];
}

/** Read from the text alone, so that a change which only adds or renames tests costs no run. */
export function findTouched(diff: Diff, today: Syntax): Touched {
  const base = openBaseSyntax(diff, today.project);
  const tests = new Map<string, LineRange[]>();
  for (const was of base.project.tests) {
    const now = pathToday(diff, was);
    const stillRuns = now !== null && today.project.tests.includes(now);
    const lines = stillRuns
      ? editedTests(piecesOf(base.sourceFile(was).compilerNode), piecesOf(today.sourceFile(now).compilerNode))
      : WHOLE_FILE;
    if (lines.length > 0) tests.set(was, lines);
  }
  const supports = diff.files.filter(
    (file) => !base.project.tests.includes(file.was ?? '') && isSupport(file, today.project),
  );
  return { tests, supports: supports.flatMap(pathsOf) };
}

function editedTests(old: Piece[], current: Piece[]): LineRange[] {
  const pairs = pairOff(old, current, ({ code }) => code);
  const kept = new Set(pairs.values());
  const gone = old.filter((piece) => !kept.has(piece));
  const oldWords = new Set(old.flatMap(({ code }) => code.match(/[\w$]+/g) ?? []));
  const bearsOnOthers = ({ kind, names }: Piece): boolean =>
    kind === 'other' || names.some((name) => oldWords.has(name));
  const isFrameChanged =
    gone.some(({ kind }) => kind !== 'test') || current.some((piece) => !pairs.has(piece) && bearsOnOthers(piece));
  return isFrameChanged ? WHOLE_FILE : gone.map(({ lines }) => lines);
}

function isSupport({ now, was }: ChangedFile, project: Project): boolean {
  const file = was ?? now ?? '';
  if (project.sources.includes(now ?? '')) return false;
  if (RUNNER_CONFIG.test(file) || /(^|\/)__mocks__\//.test(file)) return true;
  // Any other new file has an effect only through an old one that now names it.
  if (was === null) return false;
  if (project.support.includes(now ?? '') || hasHelperName(file) || isTestMaterial(file)) return true;
  const name = path.posix.basename(file);
  return (
    !isCode(file) &&
    name !== 'package.json' &&
    [...project.tests, ...project.support].some((test) => project.texts[test]?.includes(name))
  );
}
