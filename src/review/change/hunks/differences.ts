// Looks briefly for inputs on which the old code and the new differ at a hunk that no test pins.
import { ts } from 'ts-morph';
import type { Change, Hunk } from '../../../model/evidence.js';
import type { Witness } from '../../../model/mutant.js';
import type { Overlay } from '../../../model/project.js';
import type { TestFileRun } from '../../../model/run.js';
import { shorten } from '../../../model/shorten.js';
import type { TestFile } from '../../../mutation/judge/attempt.js';
import { importsOf } from '../../../project/imports/graph.js';
import { findSecrets, type Secrets } from '../../../project/secrets.js';
import type { Runner } from '../../../runner/trial.js';
import { guardRunner, type GuardedRunner } from '../../../search/guarded-runner.js';
import { oldModules } from '../../../search/old-modules.js';
import { nearestTestFiles, openPlanner, type Planner } from '../../../search/plan-job.js';
import { literalReader } from '../../../search/read/literals.js';
import { openSecretFilter, type SecretFilter } from '../../../search/read/secret-filter.js';
import { callRecorder } from '../../../search/record.js';
import { runSearch } from '../../../search/run-search.js';
import { tiedToThisMachine } from '../../../search/verify.js';
import type { Target } from '../../../search/worker/job.js';
import { readStyle } from '../../../search/write/style.js';
import { writeTestFile, type TestFile as WrittenFile, type WrittenTest } from '../../../search/write/test-file.js';
import { contains, spanOf } from '../../../syntax/source/nodes.js';
import { creditTests } from '../../judge.js';
import type { ParsedProject } from '../../load-project.js';
import type { ChangeRequest } from '../../request.js';
import type { SuiteDryRun } from '../../run-suite.js';
import { namesBoundBy } from './edits.js';
import type { FoundHunk } from './find-hunks.js';
import { baseProduction, runOnOldCode } from './old-code.js';
import { bodiesIn } from './pieces.js';
import type { Pinning } from './pin.js';

const MOST_FILES = 4;
const MOST_HUNKS_OF_A_FILE = 8;
/** The search counts its calls. This only ends one whose calls are slow. */
const SEARCH_MS = 6000;
const MAX_TEXT = 400;

interface Inquiry extends Pinning {
  suite: SuiteDryRun;
  request: ChangeRequest;
  planner: Planner;
  secrets: Secrets;
  secretFilter: SecretFilter;
  recordingOf: ReturnType<typeof callRecorder>;
  /** Today's code without the unpinned hunks. The pinned ones stay, or the search would find what they were meant to do. */
  undone: Overlay;
  unpinned: FoundHunk[];
}

export async function withDifferences(
  suite: SuiteDryRun,
  pinning: Pinning,
  change: Change,
  request: ChangeRequest,
): Promise<Change> {
  const { syntax, sources, project, pool } = suite.runnable;
  const { comparison } = pinning;
  const unpinned = comparison.hunks.filter(
    ({ pieces }, index) => change.hunks[index]!.status === 'unpinned' && pieces[0]!.role === 'edit',
  );
  const files = [...new Set(unpinned.map(({ facts }) => facts.file))].slice(
    0,
    request.depth === 'full' ? Infinity : MOST_FILES,
  );
  if (project.config.rules['unnoticed-change'] === 'off') return change;
  // Each of the search's runs would take a whole build.
  if (files.length === 0 || project.config.buildCommand !== null) return change;

  const planner = openPlanner(syntax, sources, suite.code, request.seed);
  const secrets = findSecrets(request.root);
  const inquiry: Inquiry = {
    ...{ ...pinning, suite, request, planner, secrets, unpinned },
    secretFilter: openSecretFilter(secrets, request.root),
    recordingOf: callRecorder(syntax, planner.exports, new Set(files), pool.first.info.supportFiles),
    undone: comparison.undo(unpinned),
  };
  const found = new Map<FoundHunk, Witness>();
  let done = 0;
  request.onProgress?.({ step: 'differences', done, total: files.length });
  const searchIn = async (runner: Runner, file: string): Promise<void> => {
    for (const [hunk, witness] of await differencesIn(file, runner, inquiry)) found.set(hunk, witness);
    request.onProgress?.({ step: 'differences', done: ++done, total: files.length });
  };
  try {
    if (suite.dryRuns.every(({ result }) => !result.effects.includes('shared-resource')))
      await pool.share(files, searchIn);
    else for (const file of files) await searchIn(pool.first, file);
  } catch (error) {
    if (!request.budget?.signal.aborted || error !== request.budget.signal.reason) throw error;
  }
  const hunks = change.hunks.map((hunk, index): Hunk => ({ ...hunk, difference: found.get(comparison.hunks[index]!) }));
  return { ...change, hunks };
}

async function differencesIn(source: string, runner: Runner, inquiry: Inquiry): Promise<Map<FoundHunk, Witness>> {
  const { suite, request, planner, secretFilter, recordingOf, undone } = inquiry;
  const { project, syntax } = suite.runnable;
  const hunks = inquiry.unpinned.filter(({ facts }) => facts.file === source).slice(0, MOST_HUNKS_OF_A_FILE);
  const testFile = nearestTestFile(source, hunks, suite);
  if (!testFile) return new Map();

  // The generated file takes the place of that test file, so the same config applies to it.
  const { file } = testFile.dryRun;
  const style = readStyle(project, syntax.sourceFile(file.file).compilerNode, file.file);
  const place = { framework: project.testSetup.framework, file, environment: style.environment };
  const calls = await recordingOf(runner, suite.fileRuns[suite.dryRuns.indexOf(testFile.dryRun)]!);
  const targets = hunks.map((hunk, index) => targetOf(hunk, String(index), inquiry));
  const job = planner.plan(source, targets, [secretFilter.calls(calls)]);
  const guarded = await guardRunner(runner, place, request.root, inquiry.secrets);
  if (guarded.barredBy.length > 0) return new Map();

  const old = oldModules(project, job.modules, undone, job.layout);
  const { candidates } = await runSearch(guarded, place, new Map([...suite.code.texts, ...old.texts]), {
    ...{ ...job, layout: old.layout, oldModules: old.names },
    deadline: Date.now() + SEARCH_MS,
  });
  const mutants = new Map(
    hunks.map(({ facts }, index) => [String(index), { ...facts, original: '', replacement: '' }]),
  );
  const options = { file: file.file, style, api: job.api, mutants };
  const written = writeTestFile(
    candidates.filter(({ kills }) => kills.size > 0),
    options,
  );
  const unfit = tiedToThisMachine(written, runner.outbox.split(/[\\/]/).at(-2)!, options, (text) =>
    secretFilter.mayShowSecret(text, guarded.sawReal()),
  );
  const worthShowing = written.tests.filter((test) => !unfit.has(test) && !isFarFetched(test, hunks));
  return worthShowing.length > 0
    ? confirm(worthShowing, written, hunks, { runner, guarded, testFile }, inquiry)
    : new Map();
}

function nearestTestFile(source: string, hunks: FoundHunk[], suite: SuiteDryRun): TestFile | undefined {
  const { sources, texts } = suite.runnable.project;
  const { testFiles } = creditTests(suite);
  const testFileOf = (run: TestFileRun): TestFile => testFiles[suite.fileRuns.indexOf(run)]!;
  return nearestTestFiles(
    suite.fileRuns,
    texts,
    source,
    hunks.map(({ facts }) => facts),
  )
    .filter(({ file, loaded }) => loaded.includes(source) && !sources.includes(file))
    .map(testFileOf)
    .find(({ barredBy }) => barredBy.length === 0);
}

function textOf({ pieces }: FoundHunk, side: 'before' | 'after'): string {
  return pieces.flatMap((piece) => piece[side].map(({ outer }) => ` ${outer.getText()}`)).join('\n');
}

/**
 * What runs on import bears on the functions that name it, in its file and in those that import it, or that name data made
 * from it. What has no name may bear on any.
 */
function functionsUsing({ facts, pieces }: FoundHunk, { project, sources, syntax }: ParsedProject): string[] {
  const names = new Set(pieces.flatMap(({ marks }) => marks.map(topStatementOf).flatMap(namesBoundBy)));
  const users = sources.filter(({ file }) => importsOf(project, file).includes(facts.file));
  return [...sources.filter(({ file }) => file === facts.file), ...users].flatMap(({ file, functions }) => {
    const { statements } = syntax.sourceFile(file).compilerNode;
    const isUser = (node: ts.Node): boolean =>
      names.size === 0 ||
      node
        .getText()
        .split(/[^\w$]+/)
        .some((word) => names.has(word));
    for (const each of names.size > 0 ? statements : [])
      if (bodiesIn(each).length === 0 && isUser(each)) for (const name of namesBoundBy(each)) names.add(name);
    const spans = statements.filter(isUser).map(spanOf);
    return functions.flatMap(({ id, span }) => (spans.some((each) => contains(each, span)) ? id : []));
  });
}

function topStatementOf(node: ts.Node): ts.Node {
  return ts.findAncestor(node, ({ parent }) => parent !== undefined && ts.isSourceFile(parent)) ?? node;
}

/** A check for a missing value or for a type. */
const LOOKS_OUT = /\b(typeof|instanceof|null|undefined|throw|catch|is[A-Z]\w*)\b|\?[.?]|\|\||&&|\bif \(!?[\w.]+\)/;

function targetOf(hunk: FoundHunk, id: string, { suite, marks, planner, comparison, secretFilter }: Inquiry): Target {
  const { code, runnable } = suite;
  const { facts, pieces } = hunk;
  const mayDiffer = [
    ...pieces.flatMap((piece) => piece.marks.map((node) => code.marks[marks.indexOf(node)]!)),
    ...(facts.functionId === null ? functionsUsing(hunk, runnable) : []).flatMap((id) => code.functions.get(id) ?? []),
  ];
  const target = planner.targetOf(
    { ...facts, id },
    {
      probes: { switch: -1, reach: mayDiffer[0]!, mayDiffer, differed: null },
      // Inputs outside the types matter only where the change is about them.
      isDefensive: LOOKS_OUT.test(textOf(hunk, 'before')) !== LOOKS_OUT.test(textOf(hunk, 'after')),
    },
  );
  const literalsAtBase = literalReader(comparison.base);
  const oldLiterals = pieces
    .flatMap(({ before }) => before)
    .map(({ node }) => literalsAtBase({ file: comparison.base.pathOf(node.getSourceFile()), span: spanOf(node) })[0]!);
  const [own, ...around] = target.literals;
  const merged = [own!, ...oldLiterals].reduce((a, b) => ({
    strings: [...new Set([...a.strings, ...b.strings])],
    numbers: [...new Set([...a.numbers, ...b.numbers])],
    keys: [...new Set([...a.keys, ...b.keys])],
  }));
  // Without types, a crash may only mean that the input was nonsense.
  return {
    ...target,
    literals: [merged, ...around].map(secretFilter.literals),
    countsCrashes: /\.[cm]?tsx?$/.test(facts.file),
  };
}

const ODD_NUMBER = /\b(NaN|Infinity)\b|-0\b(?!\.)/;

/** Almost any rewrite of arithmetic treats these numbers in another way. They count where the change is about them. */
function isFarFetched({ call, candidate }: WrittenTest, hunks: FoundHunk[]): boolean {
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
async function confirm(
  tests: WrittenTest[],
  { text, tests: all }: WrittenFile,
  hunks: FoundHunk[],
  { runner, guarded, testFile }: { runner: Runner; guarded: GuardedRunner; testFile: TestFile },
  { suite, request, comparison, undone, unpinned }: Inquiry,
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
