// Which of the inputs that the search found may be shown.
import type { Witness } from '../../../model/mutant.js';
import type { Overlay } from '../../../model/project.js';
import { shorten } from '../../../model/shorten.js';
import type { TestFile } from '../../../mutation/judge/attempt.js';
import type { Runner } from '../../../runner/trial.js';
import type { GuardedRunner } from '../../../search/guarded-runner.js';
import type { TestFile as WrittenFile, WrittenTest } from '../../../search/write/test-file.js';
import type { Search } from './differences.js';
import type { FoundHunk } from './find-hunks.js';
import { baseProduction, runOnOldCode } from './old-code.js';
import { textOf } from './targets.js';

const MAX_TEXT = 400;
const ODD_NUMBER = /\b(NaN|Infinity)\b|-0\b(?!\.)/;

/** Almost any rewrite of arithmetic treats these numbers in another way. They count where the change is about them. */
export function isFarFetched({ call, candidate }: WrittenTest, hunks: FoundHunk[]): boolean {
  const shown = [
    call,
    ...[...candidate.kills.values()].flatMap(({ original, mutated }) =>
      [original, mutated].filter((each) => each === '-0'),
    ),
  ];
  const code = [...candidate.kills.keys()].map(
    (id) => textOf(hunks[Number(id)]!, 'before') + textOf(hunks[Number(id)]!, 'after'),
  );
  return ODD_NUMBER.test(shown.join(' ')) && !/NaN|Infinity|Finite|Object\.is/.test(code.join());
}

/**
 * In new processes, a test of the input must pass today, fail alike on the base and without the unpinned hunks, and fail
 * without its own hunk.
 */
export async function confirm(
  tests: WrittenTest[],
  { text, tests: all }: WrittenFile,
  hunks: FoundHunk[],
  { runner, guarded, testFile }: { runner: Runner; guarded: GuardedRunner; testFile: TestFile },
  { suite, request, comparison, undone, unpinned }: Search,
): Promise<Map<FoundHunk, Witness>> {
  const { file } = testFile.dryRun;
  /** For each test its error, null when it passed, and undefined when the run says nothing. */
  const errorsOn = async (files: Overlay, wanted: WrittenTest[]): Promise<(string | null | undefined)[]> => {
    const order = wanted.map((test) => all.indexOf(test));
    const overlay = new Map([...suite.code.texts, ...files, [file.file, text]]);
    const result = await guarded.run({ file, overlay, tests: order, probes: { layout: suite.code.layout } });
    return order.map((index) => {
      const { state, error } = (!result.touched && result.tests[index]) || {};
      return state === 'passed' ? null : error?.kind === 'timeout' ? undefined : error?.message;
    });
  };
  const today = await errorsOn(new Map(), tests);
  const atBase = await errorsOn(baseProduction(suite.runnable, request.diff), tests);
  const isWholeChange = comparison.hunks.every((hunk) => unpinned.includes(hunk));
  const without = isWholeChange ? atBase : await errorsOn(undone, tests);

  const found = new Map<FoundHunk, Witness>();
  for (const test of tests.filter((_, at) => today[at] === null && atBase[at] && atBase[at] === without[at])) {
    for (const [id, { original: now, mutated: before }] of test.candidate.kills) {
      const hunk = hunks[Number(id)]!;
      const alone = comparison.undo([hunk]);
      if (unpinned.length > 1 && !(await errorsOn(alone, [test]))[0]) continue;
      // An old test that fails without this hunk alone does notice it: the rest of the change makes up for it.
      const { failed } =
        unpinned.length > 1 ? await runOnOldCode(runner, testFile, suite.code, alone) : { failed: new Map() };
      if (failed.size > 0) continue;
      found.set(hunk, {
        call: shorten(test.call, MAX_TEXT),
        original: shorten(before, MAX_TEXT),
        mutated: shorten(now, MAX_TEXT),
      });
      break;
    }
  }
  return found;
}
