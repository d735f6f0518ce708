import fs from 'node:fs';
import path from 'node:path';
import type { Overlay, TestFileRef } from '../model/project.js';
import { builtModule } from '../project/own-package.js';
import { folderOf } from '../project/paths.js';
import { counted } from '../rules/evidence/wording.js';
import { guardCode, type GuardedRunner, type GuardedTrial } from './guarded-runner.js';
import { calleeKey } from './scenario/scenario.js';
import { OUT_OF_TIME, PRIVATE_VALUE } from './verify.js';
import type { Attempt, Ban, Finding, Job, Note } from './worker/job.js';
import { readLog, writeLog } from './worker/log.js';

export interface SearchResult {
  findings: Finding[];
  attempts: Map<string, Attempt>;
  /** Why the search broke off, when it did. */
  failure?: string;
}

interface SearchPlace {
  /** Where the driver test goes: the place of the suggested file, so that the same config applies. */
  file: TestFileRef;
  environment?: string;
  instrumented: Overlay;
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
  place: SearchPlace,
  whole: Omit<Job, 'notesFile' | 'runningFile'>,
): Promise<SearchResult> {
  const [jobFile, notesFile, runningFile] = ['job', 'notes', 'running'].map((name) =>
    path.join(runner.outbox, `${name}.log`),
  ) as [string, string, string];
  const attempts = new Map<string, Attempt>();
  const kept = new Map<string, Finding>();
  let { targets } = whole;
  let failure: string | undefined;
  let standIns: GuardedTrial['standIns'] = 'unlike';

  for (let trial = 0; trial < MAX_TRIALS && targets.length > 0 && Date.now() < whole.deadline; trial++) {
    for (const file of [jobFile, notesFile, runningFile]) fs.rmSync(file, { force: true });
    const job: Job = { ...whole, targets, seed: whole.seed + trial, notesFile, runningFile };
    writeLog(jobFile, job);
    const overlay = new Map(place.instrumented).set(place.file.file, driverText(place, job, jobFile));
    const result = await runner.run({ file: place.file, overlay, standIns, probes: { layout: job.layout } });
    const notes = readLog<Note>(notesFile);
    // Code that checks its settings as it loads may accept stand-ins that are closer to them.
    if (standIns === 'unlike' && result.end === 'done' && notes.every(isLoadFailure)) {
      standIns = 'alike';
      continue;
    }
    for (const note of notes) {
      if (note.kind === 'end') {
        const earlier = [...kept].filter(([id]) => !note.attempts.has(id)).map(([, finding]) => finding);
        return { findings: [...earlier, ...note.findings], attempts: new Map([...attempts, ...note.attempts]) };
      }
      if (note.kind === 'finding') for (const id of note.finding.kills.keys()) kept.set(id, note.finding);
      if (note.kind === 'ban')
        for (const [id, { scenario }] of kept)
          if (scenario.some((step) => calleeKey(step) === note.ban.callee)) kept.delete(id);
    }
    if (result.end === 'done') {
      failure =
        (result.errors[0] ?? result.tests.find(({ error }) => error)?.error)?.message.split('\n')[0] ??
        'it did not finish';
      break;
    }
    failure = ENDINGS[result.end];
    const running = fs.existsSync(runningFile) ? Number.parseInt(fs.readFileSync(runningFile, 'latin1'), 10) : -1;
    const culprit = targets.find(({ probes }) => probes.switch === running);
    if (culprit) attempts.set(culprit.id, { reached: 1, finished: true, obstacle: 'never-ends' });
    targets = targets.filter((target) => target !== culprit && !kept.has(target.id));
  }
  return { findings: [...kept.values()], attempts, failure };
}

function isLoadFailure(note: Note): boolean {
  return (
    note.kind === 'end' && [...note.attempts.values()].some(({ obstacle, ban }) => obstacle === 'will-not-load' && !ban)
  );
}

function driverText({ file, environment }: SearchPlace, job: Job, jobFile: string): string {
  const json = JSON.stringify;
  const driver = json(builtModule('suggest/worker/driver.js'));
  const loaders = job.modules.map(
    (source) =>
      `[${json(source)}]: () => import(${json(`./${path.posix.relative(folderOf(file.file) || '.', source)}`)})`,
  );
  const slices = Math.min(500, 20 + 4 * job.targets.length);
  // Node loads the search itself, so the project's plugins and mocks never see it.
  return `${environment ? `// @vitest-environment ${environment}` : ''}
import { test, vi } from 'vitest';
const { sliceSearch } = process.getBuiltinModule('node:module').createRequire(${driver})(${driver});
const guard = ${guardCode(path.dirname(jobFile))};
const loaders = { ${loaders.join(', ')} };
const slice = sliceSearch(${json(jobFile)}, ${slices}, { global: globalThis, guard, load: (file) => loaders[file](), forgetModules: () => vi.resetModules() });
for (let index = 0; index < ${slices}; index++) test('slice ' + index, { timeout: 600000, retry: 0, concurrent: false }, () => (vi.useRealTimers(), slice()));
`;
}

const OBSTACLES: Record<NonNullable<Attempt['obstacle']>, string> = {
  'never-ends': 'The only difference found is that the mutant never ends, and no test should hang.',
  unassertable:
    'They differ only in something that no value assertion can name, such as a function or a very large result.',
  accident: 'They differ only on inputs that make the original crash, and no test should pin a crash.',
  misuse:
    'Only inputs outside the parameter types told them apart. That hints at an equivalent mutant, but does not prove one.',
  unsettled: 'Calls that reach it leave a timer or a rejected promise behind, and no other input told them apart.',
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
  if (!attempt) return failure ? `The search broke off: ${failure}.` : OUT_OF_TIME;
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
