import type { Mutant } from '../../model/mutant.js';
import type { ParsedProject } from '../load-project.js';
import { pathToday, type Diff } from './diff.js';
import { keptLines } from './line-diff.js';
import { pairOff } from './pair-off.js';

interface Placed {
  mutant: Mutant;
  /** Today's file and the base's line; unique when the line was not kept. */
  place: string;
  /** The function around it, which finds it after a move. */
  around: string;
}

const withoutLayout = (text: string): string => text.replace(/\s+/g, '');

/**
 * For each mutant of the base whose code is still there, the same edit in today's code. `inChanged` holds today's
 * mutants of the changed sources; in any other source a mutant is its own twin.
 */
export function twinsToday(
  diff: Diff,
  base: ParsedProject,
  today: ParsedProject,
  ofBase: Mutant[],
  inChanged: Mutant[],
): Map<Mutant, Mutant> {
  const isUnchanged = ({ file }: Mutant): boolean => today.project.texts[file] === base.project.texts[file];
  const kept = new Map(
    diff.files.flatMap(({ now, was }) =>
      now !== null && was !== null && today.project.sources.includes(now)
        ? [[now, keptLines(base.project.texts[was] ?? '', today.project.texts[now] ?? '')] as const]
        : [],
    ),
  );
  const old = placed(
    base,
    ofBase.filter((mutant) => !isUnchanged(mutant)),
    ({ file, line }) => `${pathToday(diff, file)}:${line}`,
  );
  const current = placed(today, inChanged, ({ file, line, id }) => `${file}:${kept.get(file)?.get(line) ?? id}`);
  const editOf = ({ mutant }: Placed): string =>
    `${mutant.mutator}\0${withoutLayout(mutant.original)}\0${withoutLayout(mutant.replacement)}`;
  const pairs = pairOff(
    old,
    current,
    (each) => `${each.around}\0${editOf(each)}`,
    (each) => `${each.place}\0${editOf(each)}`,
  );
  const sources = new Set(today.project.sources);
  return new Map([
    ...ofBase
      .filter((mutant) => isUnchanged(mutant) && sources.has(mutant.file))
      .map((mutant) => [mutant, mutant] as const),
    ...[...pairs].map(([twin, { mutant }]) => [mutant, twin.mutant] as const),
  ]);
}

function placed({ sources, project }: ParsedProject, mutants: Mutant[], placeOf: (mutant: Mutant) => string): Placed[] {
  const functions = new Map(sources.flatMap((source) => source.functions).map((fn) => [fn.id, fn]));
  return mutants.map((mutant) => {
    const fn = functions.get(mutant.functionId ?? '');
    const place = placeOf(mutant);
    return {
      mutant,
      place,
      around: fn
        ? `${fn.name} ${withoutLayout((project.texts[fn.file] ?? '').slice(fn.span.start, fn.span.end))}`
        : place,
    };
  });
}
