import type { Change } from '../../model/evidence.js';
import type { SourceFacts, Waiver } from '../../model/source.js';
import type { TestFacts, TestFileFacts } from '../../model/test-facts.js';
import { BASELINE_FILE, parseBaseline, readBaseline, scoringOfBaseline } from '../../project/baseline-file.js';
import { SCORING_VERSION } from '../../rubric/criteria.js';
import type { Syntax } from '../../syntax/syntax.js';
import { readTestFiles } from '../../syntax/tests/read-test-files.js';
import { readWaivers } from '../../syntax/comments.js';
import { changedCode } from './changed-code.js';
import type { Diff } from './diff.js';
import { compareWithBase } from './hunks/find-hunks.js';
import { pairOff } from './pair-off.js';

interface Today {
  diff: Diff;
  syntax: Syntax;
  sources: SourceFacts[];
  testFiles: TestFileFacts[];
  waivers: Waiver[];
}

/** What a diff means in hunks, lines, functions, tests, waivers and known debt. */
export async function describeChange(
  { diff, syntax, sources, testFiles, waivers }: Today,
  comparison = compareWithBase(diff, syntax, sources),
): Promise<Change> {
  const { base, hunks } = comparison;
  const isChanged = ({ file }: { file: string }): boolean => diff.files.some(({ now }) => now === file);

  const tests = testFiles.filter(isChanged).flatMap((file) => file.tests);
  const oldTests = readTestFiles(base).flatMap((file) => file.tests);
  const content = ({ bodyHash, mode }: TestFacts): string => `${bodyHash} ${mode}`;
  const sameTests = pairOff(
    oldTests,
    tests,
    (test) => `${test.id} ${content(test)}`,
    (test) => `${test.title} ${content(test)}`,
    content,
  );

  const oldWaivers = readWaivers(base).filter(({ file }) => diff.files.some(({ was }) => was === file));
  const wording = ({ target, reason }: Waiver): string => `${target}\0${reason}`;
  const sameWaivers = pairOff(
    oldWaivers,
    waivers.filter(isChanged),
    (waiver) => `${waiver.file}\0${wording(waiver)}`,
    wording,
  );

  return {
    ref: diff.ref,
    base: diff.base,
    ...changedCode(diff, comparison, { syntax, sources, waivers }),
    hunks: hunks.map(({ facts }) => facts),
    addedStatements: [],
    passingOnOldCode: [],
    changedTests: tests.filter((test) => !sameTests.has(test)).map(({ id }) => id),
    baselineGrowth: baselineGrowth(diff, syntax.project.root),
    baselineScoringAtBase: scoringAtBase(diff),
    addedWaivers: waivers.filter((waiver) => isChanged(waiver) && !sameWaivers.has(waiver)),
  };
}

function baselineGrowth({ baseOverlay }: Diff, root: string): number {
  if (!baseOverlay.has(BASELINE_FILE)) return 0;
  const known = new Set(idsAtBase(baseOverlay.get(BASELINE_FILE) ?? ''));
  return (readBaseline(root) ?? []).filter((id) => !known.has(id)).length;
}

/** A baseline that was absent or unreadable at the base accepted nothing. */
function idsAtBase(text: string): string[] {
  try {
    return parseBaseline(text);
  } catch {
    return [];
  }
}

/** Without a baseline that it could read, the base was judged by today's rules. */
function scoringAtBase({ baseOverlay }: Diff): number | undefined {
  if (!baseOverlay.has(BASELINE_FILE)) return undefined;
  try {
    return scoringOfBaseline(baseOverlay.get(BASELINE_FILE) ?? '');
  } catch {
    return SCORING_VERSION;
  }
}
