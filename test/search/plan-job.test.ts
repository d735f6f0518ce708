import { expect, test } from 'vitest';
import { instrument } from '../../src/mutation/instrument/instrument.js';
import { createMutantMaker } from '../../src/mutation/make/mutant-maker.js';
import { openPlanner } from '../../src/search/plan-job.js';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { syntaxOf } from '../support/syntax.js';
import { call, FILE } from './scenarios.js';

const SHIP = 'export function ship(grams) { return grams > 500; }';

function planned(text, family, { calls = [], seed = 1 } = {}) {
  const syntax = syntaxOf({ [FILE]: text, 'src/till.ts': 'export function pay(cents: number) {}' });
  const sources = readSources(syntax);
  const mutants = createMutantMaker(syntax, [])
    .tsMorph(sources)
    .filter((mutant) => mutant.family === family && mutant.file === FILE);
  const instrumented = instrument({ syntax, sources, mutants, checkpoints: [] });
  const { plan, targetOfMutant } = openPlanner(syntax, sources, instrumented, seed);
  const job = plan(FILE, mutants.map(targetOfMutant), [calls.map((step) => ({ step, test: null }))]);
  return { job, instrumented, mutants, sources };
}

test('aims at a boundary mutant with the probes of its function and its comparison', () => {
  const { job, instrumented, mutants } = planned(SHIP, 'boundary');
  const [{ id, functionId, siteId }] = mutants;
  const literals = { strings: [], numbers: [500], keys: [] };

  expect(job.targets).toEqual([
    {
      id,
      probes: instrumented.mutants.get(id),
      functionProbe: instrumented.functions.get(functionId),
      boundaryProbe: instrumented.sites.get(siteId),
      functionName: 'ship',
      isPublic: true,
      isDefensive: false,
      literals: [literals, literals, literals],
    },
  ]);
});

test('lends a mutant the comparison on its line', () => {
  const { job, instrumented, sources } = planned('export const ship = (grams) => (grams > 500 ? 9 : 4);', 'logic');
  const comparison = sources[0].sites.find(({ kind }) => kind === 'boundary');

  expect(job.targets[0].boundaryProbe).toBe(instrumented.sites.get(comparison.id));
});

test.each([
  [
    'a guard that throws',
    'export function ship(grams) { assert(grams > 0); return 4; }',
    'guard',
    { isDefensive: true },
  ],
  [
    'a guard against nothing',
    'export function ship(zone) { if (!zone) return 0; return 4; }',
    'guard',
    { isDefensive: true },
  ],
  [
    'a shortcut',
    'export function ship(zone) { if (!FAR.test(zone)) return 0; return 4; }',
    'guard',
    { isDefensive: false },
  ],
  [
    'logic that checks a type',
    "export const ship = (grams) => (typeof grams === 'string' ? 0 : 4);",
    'logic',
    { isDefensive: true },
  ],
  [
    'logic that trusts its input',
    'export const ship = (grams) => (grams === 0 ? 0 : 4);',
    'logic',
    { isDefensive: false },
  ],
  [
    'a boundary beside a default',
    'export const ship = (grams) => (grams ?? 0) > 500;',
    'boundary',
    { isDefensive: false },
  ],
  [
    'a method',
    'export class Cart { add(count) { return count > 12; } }',
    'boundary',
    { functionName: 'add', isPublic: true },
  ],
  [
    'a private function',
    'function isHeavy(grams) { return grams > 500; } export const ship = () => isHeavy(1);',
    'boundary',
    { isPublic: false },
  ],
  [
    'code outside any function',
    'export const IS_BIG = process.argv.length > 3;',
    'boundary',
    { functionName: '', functionProbe: undefined },
  ],
])('describes the mutant of %s', (_, text, family, expected) => {
  expect(planned(text, family).job.targets[0]).toMatchObject(expected);
});

test('leaves out a mutant that has no switch', () => {
  const { job, mutants } = planned('export enum Size { Large = 1 < 2 ? 1 : 0 }', 'boundary');

  expect({ mutants: mutants.length, targets: job.targets }).toEqual({ mutants: 1, targets: [] });
});

test('lets the search load and call each file that the suite called', () => {
  const step = call(0, 'src/till.ts#pay', 250);

  const { seeds, modules, api } = planned(SHIP, 'boundary', { calls: [step] }).job;

  expect({ seeds, modules, callables: [...api.callables.keys()] }).toEqual({
    seeds: [[step]],
    modules: ['src/till.ts', FILE],
    callables: ['src/till.ts#pay', '.pay', `${FILE}#ship`, '.ship'],
  });
});

test("gives the search the same seed only for the same seed of the user's", () => {
  const [first, again, other] = [1, 1, 2].map((seed) => planned(SHIP, 'boundary', { seed }).job.seed);

  expect([first === again, first === other]).toEqual([true, false]);
});
