import { isCaught, type Mutant, type TestRef } from '../../model/mutant.js';
import type { SuiteRun } from '../../model/run.js';
import type { SourceFacts } from '../../model/source.js';
import { sampleByFamily } from '../../mutation/make/choose-mutants.js';
import { createMutantMaker } from '../../mutation/make/mutant-maker.js';
import type { StrykerDiscovery } from '../../mutation/stryker/discovery.js';
import type { ParsedProject, RunnableProject } from '../load-project.js';
import { measure } from '../pipeline.js';
import type { ChangeRequest } from '../request.js';
import type { RunOptions } from '../run-suite.js';
import { mutantsOfShard } from '../shards.js';
import { twinsToday } from './same-mutants.js';
import { addSilenced, coveredBy, findSuspects, isAmong, mayReach } from './suspect-tests.js';
import { WHOLE_FILE, type Touched } from './touched-tests.js';
import { checkUnrun } from './unrun-tests.js';

/** A changed config puts every test in doubt; short of full depth, a sample stands for what they cover. */
const INDIRECT_SAMPLE = 300;

export interface Inquiry {
  request: ChangeRequest;
  touched: Touched;
  today: ParsedProject;
  todayRun: SuiteRun;
  /** Today's sources that are under review. */
  sources: SourceFacts[];
  stryker: StrykerDiscovery | undefined;
  judging: Pick<RunOptions, 'depth' | 'seed' | 'onProgress' | 'maySkipAll'>;
  notices: string[];
}

/** A mutant of today's code, and the test that caught it at the base. */
export interface OldKill {
  mutant: Mutant;
  caughtBy: TestRef;
}

/** What the touched tests caught at the base, in code that is still there. Throws an `UnrunError` when that cannot be known. */
export async function killsAtBase(base: RunnableProject, inquiry: Inquiry): Promise<OldKill[]> {
  const { request, touched, today, judging, notices } = inquiry;
  const { diff, depth, seed, shard } = request;
  const suspects = findSuspects(diff, touched, base.project, today.project);
  const files = base.pool.first.info.testFiles.filter(
    ({ file }) => suspects.direct.has(file) || suspects.indirect.has(file),
  );
  if (files.length === 0) return [];
  const { run, failure, barred } = await measure(base, [], { ...judging, files });
  const suspectLines = (file: string): ReturnType<typeof suspects.direct.get> =>
    suspects.indirect.has(file) ? WHOLE_FILE : suspects.direct.get(file);
  const runs = run?.files ?? files.map(({ file }) => ({ file, tests: [], errors: [failure!.message] }));
  const unrun = checkUnrun(runs, suspectLines, base, { ...inquiry, diff });
  if (unrun.length > 0)
    notices.push(`Tests that do not pass at the merge base were not searched for lost kills: ${unrun.join(', ')}.`);
  if (!run) return [];
  if (barred) notices.push(`A lost kill may have gone unseen: at the merge base, ${barred}`);
  addSilenced(suspects, run, inquiry.todayRun);

  const direct = coveredBy(run.files, (file) => suspects.direct.get(file), base.project);
  const covered = coveredBy(run.files, suspectLines, base.project);
  const ofBase = await mutantsOf(
    base,
    base.sources.filter(({ file }) => covered.files.has(file)),
    inquiry,
  );
  const hasChanged = ofBase.some(({ file }) => base.project.texts[file] !== today.project.texts[file]);
  const changedSources = hasChanged
    ? inquiry.sources.filter(({ file }) => diff.files.some(({ now }) => now === file))
    : [];
  const twins = twinsToday(diff, base, today, ofBase, await mutantsOf(today, changedSources, inquiry));

  const underReview = new Set(inquiry.sources.map(({ file }) => file));
  const candidates = ofBase.filter((mutant) => covered.has(mutant) && underReview.has(twins.get(mutant)?.file ?? ''));
  const others = candidates.filter((mutant) => !direct.has(mutant));
  const sample = depth === 'full' ? others : sampleByFamily(others, INDIRECT_SAMPLE, seed);
  if (sample.length < others.length) {
    notices.push(
      `A helper or config of the tests changed: ${sample.length} of the ${others.length} mutants that it bears on were checked for lost kills. --depth full checks all.`,
    );
  }
  const drawn = new Set(sample.map(({ id }) => id));
  const chosen = candidates.filter((mutant) => direct.has(mutant) || drawn.has(mutant.id));
  if (chosen.length === 0) return [];

  const twinById = new Map([...twins].map(([{ id }, twin]) => [id, twin]));
  const share = shard ? mutantsOfShard(chosen, shard) : chosen;
  const { mutants } = await measure(base, share, {
    ...judging,
    files: files.filter(({ file }) => run.files.some((ran) => ran.file === file && mayReach(ran, share))),
    mayJudge: (test) => isAmong(suspectLines(test.file), test),
  });
  const unjudged = mutants.filter(({ status }) => status === 'not-measured');
  if (unjudged.length > 0 && !barred)
    notices.push(
      `At the merge base ${unjudged.length} of the mutants could not be judged, so a lost kill may be among them. ${unjudged[0]!.note ?? ''}`.trim(),
    );
  // When an untouched test stops catching a mutant, the code has changed and the tests are no weaker.
  return mutants.flatMap((judged) => {
    const [mutant, caughtBy] = [twinById.get(judged.id), judged.killedBy];
    return isCaught(judged) && mutant && caughtBy && isAmong(suspectLines(caughtBy.file), caughtBy)
      ? [{ mutant, caughtBy }]
      : [];
  });
}

async function mutantsOf(
  { syntax, waivers }: ParsedProject,
  sources: SourceFacts[],
  { stryker, notices }: Inquiry,
): Promise<Mutant[]> {
  const maker = createMutantMaker(syntax, waivers, stryker ? 'standard' : 'quick', () => stryker as StrykerDiscovery);
  const mutants = [...maker.tsMorph(sources), ...(stryker ? await maker.stryker(sources) : [])];
  notices.push(...maker.notices);
  return mutants.filter(({ ignoredBecause }) => ignoredBecause === undefined);
}
