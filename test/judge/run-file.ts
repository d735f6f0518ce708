import { TEXTS } from './club.js';
import { resultOf } from './results.js';

/** What Vitest allows a test by default. */
export const TEST_LIMIT_MS = 5000;

class Stop extends Error {}
class Timeout extends Error {}

/** The sources as functions, by the overlay's text where it has one. */
export function loadSources(overlay, hit = () => {}, on = -1) {
  const load = (file) => (age) =>
    new Function('age', 'hit', 'on', `return ${overlay?.get(file) ?? TEXTS[file]}`)(age, hit, on);
  return { isAdult: load('src/adult.js'), fareFor: load('src/fare.js') };
}

/** Stands in for Vitest's shuffle: any order will do, as long as the seed alone decides it. */
const rotate = (order, seed) => order.map((_, position) => order[(position + seed) % order.length]);

/**
 * Runs one trial of a file: `{ tests, load, effects, usesPackages, limitMs, shuffle }`, of which only `tests` is needed.
 * It maps titles to functions, or to null for a skipped test. A function fails an assertion by returning false.
 * `load` is the file's top level. Each gets the sources, the runner's state and the means to misbehave.
 */
export function runFile(file, trial, state) {
  const { load = () => {}, effects = [], usesPackages = false, limitMs = TEST_LIMIT_MS, shuffle = rotate } = file;
  const result = resultOf([], { effects, usesPackages, fresh: !state.reused, counts: [] });
  let current = { counts: result.counts, ms: 0 };

  const hit = (probe) => {
    if (trial.probes?.observe) current.counts.push(probe, 1);
    if (probe === trial.probes?.watch) result.watched++;
  };
  const stop = (end) => {
    Object.assign(result, { end, stoppedIn: current.index });
    if (end === 'endless-loop') current.ms = limitMs;
    throw new Stop();
  };
  const world = {
    ...state,
    ...loadSources(trial.overlay, hit, trial.probes?.mutant),
    module: {},
    probed: [...(trial.overlay?.values() ?? [])].some((text) => text.includes('hit(')),
    hit,
    stop,
    spend(ms) {
      current.ms = Math.min(ms, limitMs);
      if (current.ms > trial.patienceMs) stop('hung');
      if (ms > limitMs) throw new Timeout('Timed out.');
    },
    strayError: (message) => void result.errors.push({ message, kind: 'crash' }),
    runStaleCode: () => void (result.staleCode = true),
  };
  const errorFrom = (body) => {
    try {
      return body(world) === false ? { message: 'Expected true.', kind: 'assertion' } : undefined;
    } catch (error) {
      return { message: error.message, kind: error instanceof Timeout ? 'timeout' : 'crash' };
    }
  };

  const loadError = errorFrom(load);
  if (loadError) return { ...result, errors: result.end === 'done' ? [loadError] : [] };

  const bodies = Object.values(file.tests);
  result.tests = Object.keys(file.tests).map((title, index) => ({
    index,
    path: [title],
    line: index + 1,
    state: 'skipped',
    ms: 0,
    limitMs,
    counts: [],
  }));
  const chosen = trial.tests ?? [...bodies.keys()];
  const order =
    trial.shuffleSeed === undefined
      ? chosen
      : shuffle(
          chosen.toSorted((a, b) => a - b),
          trial.shuffleSeed,
        );
  for (const index of order.filter((each) => bodies[each])) {
    current = result.tests[index];
    result.ran.push(index);
    current.error = errorFrom(bodies[index]);
    current.state = current.error ? 'failed' : 'passed';
    result.ms += current.ms;
    if (result.end !== 'done' || (current.error && trial.bailExcept?.includes(index) === false)) break;
  }
  return result.end === 'done' || result.end === 'endless-loop' ? result : { ...result, tests: [], ran: [] };
}
