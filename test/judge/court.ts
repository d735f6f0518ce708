import { juryOf, planAttempt } from '../../src/mutation/judge/attempt.js';
import { instrumented, INVERTED, TEXTS } from './club.js';
import { memoryRunner } from './memory-runner.js';
import { baselineOf, fileRef } from './results.js';

export const KILLED = { status: 'killed', test: 0, how: 'assertion', credited: true };
export const SURVIVED = { status: 'survived' };

export const checksAdult = ({ isAdult }) => isAdult(30);
export const callsAdult = ({ isAdult }) => typeof isAdult(30) === 'boolean';
/** A test that does what `misbehave` does when adults are turned away, and else passes. */
export const whenBroken = (misbehave) => (world) => world.isAdult(30) || misbehave(world);

/** Every test that passes is effective, unless it is `hollow`. */
export function juryFrom(baseline, hollow = []) {
  const passed = baseline.result.tests.filter(({ state }) => state === 'passed').map(({ index }) => index);
  return juryOf(
    baseline,
    new Set(passed.filter((index) => !hollow.includes(index) && !baseline.unreliable.includes(index))),
  );
}

/** Gives each file its first run, which is its turn 0. A file may state its `trust` and its `hollow` tests. */
export async function openCourt(suite, { mutants, keepsSwitches = false, ...options } = {}) {
  const code = instrumented(mutants);
  const runner = memoryRunner(suite, options);
  const juries = [];
  for (const [name, { trust, hollow }] of Object.entries(suite)) {
    const overlay = trust?.probed === false ? undefined : code.texts;
    const result = await runner.run({ file: fileRef(name), overlay, warm: true, probes: { observe: true } });
    juries.push(juryFrom(baselineOf(name, { ...result, modules: Object.keys(TEXTS) }, trust), hollow));
  }
  Object.assign(runner.cost, { trials: 0, workers: 0 });
  return { runner, juries, court: { texts: TEXTS, code, keepsSwitches } };
}

/** The inverted age check before one test file. */
export async function invertedBefore(file, options) {
  const { runner, juries, court } = await openCourt({ 'test/adult.test.js': file }, options);
  return { runner, court, attempt: planAttempt(INVERTED, juries[0], court.code, options?.realEditsOnly ?? false) };
}
