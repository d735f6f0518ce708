import fs from 'node:fs';
import path from 'node:path';
import { conventionsOf } from '../frameworks/conventions.js';
import type { Overlay } from '../model/project.js';
import { folderOf } from '../project/paths.js';
import { counted } from '../rules/evidence/wording.js';
import type { TrialResult } from '../runner/trial.js';
import {
  guardCode,
  inEnvironment,
  ownModuleCode,
  type GuardedRunner,
  type GuardedTrial,
  type TestPlace,
} from './guarded-runner.js';
import { calleeKey } from './scenario/scenario.js';
import { OUT_OF_TIME, PRIVATE_VALUE } from './verify.js';
import type { Attempt, Ban, Candidate, Job, Note, Target } from './worker/job.js';
import { readLog, writeLog } from './worker/log.js';

export interface SearchResult {
  candidates: Candidate[];
  attempts: Map<string, Attempt>;
  /** Why the search broke off, when it did. */
  failure?: string;
}

/** What the trials so far have found, and what is left for the next. */
export interface SearchProgress {
  trials: number;
  targets: Target[];
  fakeSecrets: GuardedTrial['fakeSecrets'];
  /** The best candidate for each mutant, by id. */
  kept: Map<string, Candidate>;
  attempts: Map<string, Attempt>;
  failure?: string;
  /** The last word of a search that came to its end. */
  end?: Pick<SearchResult, 'candidates' | 'attempts'>;
}

interface SearchTrial {
  result: Pick<TrialResult, 'end' | 'errors' | 'tests'>;
  notes: Note[];
  /** The switch of the mutant that was on when the trial ended. */
  running: number;
}

const MAX_TRIALS = 4;
const ENDINGS = {
  hung: 'a call hung',
  'endless-loop': 'a call hung',
  'out-of-memory': 'a call ran out of memory',
  died: 'a call ended the process',
};

/** Searches inside one trial. When a call takes the worker down, what was found stays and another trial does the rest. */
export async function runSearch(
  runner: GuardedRunner,
  place: TestPlace,
  instrumented: Overlay,
  whole: Omit<Job, 'notesFile' | 'runningFile'>,
): Promise<SearchResult> {
  const [jobFile, notesFile, runningFile] = ['job', 'notes', 'running'].map((name) =>
    path.join(runner.outbox, `${name}.log`),
  ) as [string, string, string];
  let progress = startSearch(whole.targets);
  while (needsTrial(progress, whole.deadline - Date.now())) {
    const { targets, trials, fakeSecrets } = progress;
    for (const file of [jobFile, notesFile, runningFile]) fs.rmSync(file, { force: true });
    const job: Job = { ...whole, targets, seed: whole.seed + trials, notesFile, runningFile };
    writeLog(jobFile, job);
    const overlay = new Map(instrumented).set(place.file.file, driverText(place, job, jobFile));
    const result = await runner.run({ file: place.file, overlay, fakeSecrets, probes: { layout: job.layout } });
    const running = fs.existsSync(runningFile) ? Number.parseInt(fs.readFileSync(runningFile, 'latin1'), 10) : -1;
    progress = afterTrial(progress, { result, notes: readLog<Note>(notesFile), running });
  }
  return searchResult(progress);
}

export function startSearch(targets: Target[]): SearchProgress {
  return { trials: 0, targets, fakeSecrets: 'unlike', kept: new Map(), attempts: new Map() };
}

export function needsTrial({ trials, targets }: SearchProgress, leftMs: number): boolean {
  return trials < MAX_TRIALS && targets.length > 0 && leftMs > 0;
}

export function afterTrial(before: SearchProgress, { result, notes, running }: SearchTrial): SearchProgress {
  const progress = { ...before, trials: before.trials + 1 };
  // Code that checks its settings as it loads may accept fakes that are closer to them.
  if (before.fakeSecrets === 'unlike' && result.end === 'done' && notes.every(isLoadFailure))
    return { ...progress, fakeSecrets: 'alike' };

  const kept = new Map(before.kept);
  for (const note of notes) {
    if (note.kind === 'end') return { ...progress, kept, targets: [], end: note };
    if (note.kind === 'candidate') for (const id of note.candidate.kills.keys()) kept.set(id, note.candidate);
    if (note.kind === 'ban')
      for (const [id, { scenario }] of kept)
        if (scenario.some((step) => calleeKey(step) === note.ban.callee)) kept.delete(id);
  }
  if (result.end === 'done') {
    const error = result.errors[0] ?? result.tests.find((test) => test.error)?.error;
    return { ...progress, kept, targets: [], failure: error?.message.split('\n')[0] ?? 'it did not finish' };
  }

  const culprit = before.targets.find(({ probes }) => probes.switch === running);
  const attempts = new Map(before.attempts);
  if (culprit) attempts.set(culprit.id, { reached: 1, finished: true, obstacle: 'never-ends' });
  const targets = before.targets.filter((target) => target !== culprit && !kept.has(target.id));
  return { ...progress, kept, attempts, targets, failure: ENDINGS[result.end] };
}

export function searchResult({ kept, attempts, failure, end }: SearchProgress): SearchResult {
  if (!end) return { candidates: [...kept.values()], attempts, failure };
  const earlier = [...kept].filter(([id]) => !end.attempts.has(id)).map(([, candidate]) => candidate);
  return { candidates: [...earlier, ...end.candidates], attempts: new Map([...attempts, ...end.attempts]) };
}

function isLoadFailure(note: Note): boolean {
  return (
    note.kind === 'end' && [...note.attempts.values()].some(({ obstacle, ban }) => obstacle === 'will-not-load' && !ban)
  );
}

export function driverText(place: TestPlace, job: Job, jobFile: string): string {
  const { driverTests, forgetModules, load } = conventionsOf(place).suggest;
  const folder = folderOf(place.file.file) || '.';
  const json = JSON.stringify;
  const loaders = [...job.modules, ...Object.values(job.oldModules ?? {})].map(
    (source) => `[${json(source)}]: () => ${load(json(`./${path.posix.relative(folder, source)}`))}`,
  );
  const slices = Math.min(500, 20 + 4 * job.targets.length);
  const start = `const { sliceSearch } = ${ownModuleCode('search/worker/driver.js')};
const guard = ${guardCode(path.dirname(jobFile))};
const loaders = { ${loaders.join(', ')} };
const slice = sliceSearch(${json(jobFile)}, ${slices}, { global: globalThis, guard, load: (file) => loaders[file](), forgetModules: () => ${forgetModules} });
`;
  return inEnvironment(place, start + driverTests(slices, 'slice()'));
}

const OBSTACLES: Record<NonNullable<Attempt['obstacle']>, string> = {
  'never-ends': 'The only difference found is that the mutant never ends, and no test should hang.',
  unassertable:
    'They differ only in something that no value assertion can name, such as a function or a very large result.',
  accident: 'They differ only on inputs that make the original crash, and no test should pin a crash.',
  misuse:
    'Only inputs outside the parameter types told them apart. That hints at an equivalent mutant, but does not prove one.',
  unsettled: 'Calls that reach it leave a timer or a rejected promise behind, and no other input told them apart.',
  'local-time': 'Calls that reach it use the local time zone, `TZ` is not set, and no other input told them apart.',
  'mutant-reaches-out':
    'The mutant touches something outside the process where the original does not, so it was stopped.',
  private: `Its result depends on ${PRIVATE_VALUE}.`,
  'will-not-load':
    'Its file cannot be imported without the mocks or set-up of its own tests, or without the real environment.',
};

function touching({ callee, touches }: Ban): string {
  return `\`${callee.slice(callee.lastIndexOf('#') + 1).replace(/^\./, '')}\` was seen to touch ${touches}`;
}

/** Why the search found no test for a mutant. */
export function whyUnsolved(id: string, { attempts, failure }: SearchResult): string {
  const attempt = attempts.get(id);
  if (!attempt) return failure ? `The search broke off: ${failure.replace(/\.$/, '')}.` : OUT_OF_TIME;
  const { ban, otherBans: [otherBan] = [], obstacle, reached, finished } = attempt;
  if (ban) return `Skipped: ${touching(ban)}.`;
  if (obstacle === 'will-not-load') return OBSTACLES[obstacle];
  if (!finished) return OUT_OF_TIME;
  if (obstacle) return OBSTACLES[obstacle];
  if (reached > 0)
    return `No input told them apart, in ${counted(reached, 'call')} that reached it. That hints at an equivalent mutant, but does not prove one.`;
  return `No call of an exported function or public method reached it.${otherBan ? ` Some calls were skipped: ${touching(otherBan)}.` : ''}`;
}

export const NOT_COMPILED_IN = 'It cannot be switched on and off in a running module, so it was not searched.';
