import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startStrykerDiscovery } from '../../src/mutation/stryker/discovery.js';
import { compile, prepare, probesFor, realEdit } from './harness.js';
import { behaviour, inputs, programs } from './programs.js';

// For a longer search: PROPERTY_SEED=2 PROPERTY_RUNS=2000 npx vitest run instrument-properties
const seed = Number(process.env.PROPERTY_SEED ?? 1);
const PROGRAM_COUNT = Number(process.env.PROPERTY_RUNS ?? 40);
const INPUTS_PER_PROGRAM = 12;

/** Every generated program, compiled as it is, instrumented, and with each mutant of both engines really applied. */
async function generateCases(stryker) {
  const texts = Object.fromEntries(
    fc.sample(programs, { seed, numRuns: PROGRAM_COUNT }).map((text, index) => [`p${index}.js`, text]),
  );
  const { mutants, instrumented, notices } = await prepare(texts, { stryker });
  const cases = Object.entries(texts).map(([file, text], index) => ({
    text,
    inputs: fc.sample(inputs, { seed: seed + index, numRuns: INPUTS_PER_PROGRAM }),
    original: compile(file, text)(),
    load: compile(file, instrumented.texts.get(file)),
    lines: [text, instrumented.texts.get(file)].map((each) =>
      each.split('\n').findLastIndex((line) => line.includes('return n')),
    ),
    mutants: mutants
      .filter((mutant) => mutant.file === file)
      .map((mutant) => ({
        ...mutant,
        ...instrumented.mutants.get(mutant.id),
        edited: compile(file, realEdit(text, mutant))(),
      })),
  }));
  return { cases, notices, probes: (options) => probesFor(instrumented, options) };
}

function mismatch(expected, actual, about) {
  return expected === actual ? [] : [{ expected, actual, ...about }];
}

describe('for generated programs and inputs', () => {
  let stryker;
  let generated;
  beforeAll(async () => {
    stryker = startStrykerDiscovery();
    generated = await generateCases(stryker);
  });
  afterAll(() => stryker.close());

  test('both engines mutate every program, and nearly every mutant gets a switch', () => {
    const mutants = generated.cases.flatMap((each) => each.mutants);
    expect(generated.notices).toEqual([]);
    expect(new Set(mutants.map(({ family }) => family))).toEqual(
      new Set(['logic', 'boundary', 'guard', 'body', 'other']),
    );
    expect(mutants.filter((mutant) => mutant.switch === null).length / mutants.length).toBeLessThan(0.05);
  });

  test('no line moves', () => {
    expect(generated.cases.filter(({ lines: [before, after] }) => before !== after)).toEqual([]);
  });

  test.for([true, false])('with no mutant on, instrumented code behaves as the original (observe: %s)', (observe) => {
    const wrong = generated.cases.flatMap(({ text, inputs, original, load }) => {
      const module = load(generated.probes({ observe }));
      return inputs.flatMap((input) => mismatch(behaviour(original, input), behaviour(module, input), { text, input }));
    });
    expect(wrong.slice(0, 1)).toEqual([]);
  });

  test('with a mutant on, it behaves as the real edit', () => {
    const wrong = generated.cases.flatMap(({ text, inputs, load, mutants }) =>
      mutants
        .filter((mutant) => mutant.switch !== null)
        .flatMap(({ switch: mutant, edited, original, replacement }) => {
          const module = load(generated.probes({ mutant, observe: false }));
          return inputs.flatMap((input) =>
            mismatch(behaviour(edited, input), behaviour(module, input), { text, input, original, replacement }),
          );
        }),
    );
    expect(wrong.slice(0, 1)).toEqual([]);
  });

  test('a mutant whose mayDiffer probes all stay at zero changes nothing', () => {
    const spared = generated.cases.flatMap(({ text, inputs, original, load, mutants }) =>
      inputs.flatMap((input) => {
        const probes = generated.probes();
        behaviour(load(probes), input);
        const expected = behaviour(original, input);
        return mutants
          .filter(({ mayDiffer }) => mayDiffer.every((probe) => probes.counts[probe] === 0))
          .map((mutant) => ({ text, input, mutant, expected, wasReached: probes.counts[mutant.reach] > 0 }));
      }),
    );
    const wrong = spared.flatMap(({ expected, mutant: { edited, original, replacement }, text, input }) =>
      mismatch(expected, behaviour(edited, input), { text, input, original, replacement }),
    );
    expect(wrong.slice(0, 1)).toEqual([]);
    expect(spared.filter(({ wasReached }) => wasReached).length).toBeGreaterThan(PROGRAM_COUNT * INPUTS_PER_PROGRAM);
  });
});
