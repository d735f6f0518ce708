import type { Evidence } from '../model/evidence.js';
import { withoutKill, type JudgedMutant, type Verdict } from '../model/mutant.js';
import type { Independence } from '../model/run.js';
import { UserError } from '../model/user-error.js';
import { byText } from '../project/paths.js';
import { byPlace, distinct, inReportOrder } from './gathered.js';
import type { StoredShard } from './shards.js';

const SAME_EVERYWHERE = 'Run every shard on the same commit with the same flags, then merge again.';

/** What all shards of one review have in common, most telling first. */
const SHARED: [what: string, of: (shard: StoredShard) => unknown][] = [
  ['the number of shards', ({ total }) => total],
  ['--depth', ({ evidence }) => evidence.depth],
  ['--seed', ({ evidence }) => evidence.seed],
  ['--threshold', ({ evidence }) => evidence.threshold],
  ['--strict', ({ evidence }) => evidence.strict],
  ['--project', ({ evidence }) => evidence.only],
  ['--since', ({ evidence }) => evidence.change?.base],
  ['whether the suite runs', ({ evidence }) => [evidence.mode, evidence.failure?.kind]],
  [
    'the code, the tests or the config',
    ({ evidence }) => [evidence.shard?.fingerprint, evidence.ruleSettings, evidence.baseline, evidence.baselineScoring],
  ],
];

/** The evidence that one machine would have gathered. */
export function mergeShards(given: StoredShard[]): Evidence {
  const shards = given.toSorted((a, b) => a.index - b.index);
  const first = checkComplete(shards).evidence;
  const parts = shards.map(({ evidence }) => evidence);
  const flaky = new Set(parts.flatMap(({ shard }) => shard?.flaky ?? []));
  return {
    ...first,
    mode: first.mode === 'shard' ? 'review' : first.mode,
    shard: null,
    run: first.run && {
      ...first.run,
      containment: first.run.containment.filter((layer) => parts.every(({ run }) => run?.containment.includes(layer))),
    },
    timestamp: parts
      .map(({ timestamp }) => timestamp)
      .sort()
      .at(-1)!,
    mutants: distinct(
      parts.flatMap(({ mutants }) => mutants.map((mutant) => withoutFlakyKill(mutant, flaky))),
      ({ id }) => id,
    ).sort(byPlace),
    lostKills: distinct(
      parts.flatMap(({ lostKills }) => lostKills),
      ({ mutant }) => mutant.id,
    ).sort((a, b) => byPlace(a.mutant, b.mutant)),
    lostKillsUnknown: parts.find((part) => part.lostKillsUnknown)?.lostKillsUnknown,
    independence: mergeIndependence(parts.flatMap((part) => part.independence ?? [])),
    leftOut: mergeLeftOut(parts.flatMap((part) => part.leftOut ?? [])),
    unmeasured: distinct(
      parts.flatMap(({ unmeasured }) => unmeasured),
      ({ file, why }) => `${file}\0${why}`,
    ),
    notices: [...new Set(parts.flatMap(({ notices }) => notices))],
  };
}

/** A test that one shard found flaky kills nothing in the others either. */
function withoutFlakyKill({ withoutKiller, ...mutant }: JudgedMutant, flaky: Set<string>): JudgedMutant {
  const isSound = ({ killedBy }: Verdict): boolean => !flaky.has(killedBy?.id ?? '');
  if (isSound(mutant)) return mutant;
  if (withoutKiller && isSound(withoutKiller)) return { ...withoutKill(mutant), ...withoutKiller };
  const note = `It was caught by a test in ${mutant.killedBy!.file} that another shard found flaky.`;
  return { ...withoutKill(mutant), status: 'not-measured', note };
}

function checkComplete(shards: StoredShard[]): StoredShard {
  const [first] = shards;
  if (!first) throw new UserError('There are no shards to merge.', 'Pass the --out folder of each run with --shard.');
  for (const [what, of] of SHARED) {
    const other = shards.find((shard) => JSON.stringify(of(shard)) !== JSON.stringify(of(first)));
    if (other)
      throw new UserError(
        `${first.dir} and ${other.dir} are not parts of one review: they differ in ${what}.`,
        SAME_EVERYWHERE,
      );
  }
  for (const [at, shard] of shards.entries()) {
    const next = shards[at + 1];
    if (next?.index === shard.index)
      throw new UserError(
        `Shard ${shard.index}/${shard.total} is given twice: in ${shard.dir} and in ${next.dir}.`,
        'Pass each shard once.',
      );
  }
  const missing = Array.from({ length: first.total }, (_, at) => at + 1).filter(
    (index) => !shards.some((shard) => shard.index === index),
  );
  if (missing.length === 0) return first;
  const names = missing.map((index) => `${index}/${first.total}`);
  throw new UserError(
    `${missing.length === 1 ? `Shard ${names[0]} is` : `Shards ${names.join(', ')} are`} missing.`,
    `Pass the --out folders of all ${first.total} shards.`,
  );
}

function mergeIndependence(parts: Independence[]): Independence | null {
  if (parts.length === 0) return null;
  return {
    findings: inReportOrder(parts.flatMap(({ findings }) => findings)),
    filesChecked: [...new Set(parts.flatMap(({ filesChecked }) => filesChecked))].sort(byText),
    testsRunAlone: sum(parts, 'testsRunAlone'),
  };
}

function mergeLeftOut(parts: NonNullable<Evidence['leftOut']>[]): Evidence['leftOut'] {
  if (parts.length === 0) return null;
  const counts = { mutants: sum(parts, 'mutants'), independenceFiles: sum(parts, 'independenceFiles') };
  return parts.some(({ lostKills }) => lostKills) ? { ...counts, lostKills: true } : counts;
}

function sum<K extends string>(items: Record<K, number>[], key: K): number {
  return items.reduce((total, item) => total + item[key], 0);
}
