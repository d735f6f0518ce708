import {
  LOOP_ENDED,
  SAMPLED_ROUNDS,
  type LoopSample,
  type SampledLoop,
  type SampledValue,
} from '../../model/probes.js';
import { isObject, peek, UNKNOWN } from './probes.js';

// Taken now, before a test can replace them.
const [NativeMap, NativeError, { isArray }, { apply }] = [Map, Error, Array, Reflect];
const { toString } = Function.prototype;

/** What the loops of a watched text call. */
export interface LoopWatch {
  /** Takes each path with the value of its first name. */
  sample(key: string, round: number, roots: [path: string, value: unknown][]): void;
  /** Throws once a loop has all its samples. */
  endSampled(): void;
}

interface LoopOptions {
  isSuspect(key: string, round: number): boolean;
  onEnded(loop: SampledLoop): void;
}

/** Texts and objects leave the process only as numbers that tell them apart. */
function describe(value: unknown, ids: Map<unknown, number>): SampledValue {
  if (!ids.has(value)) ids.set(value, ids.size);
  const id = ids.get(value)!;
  if (value === UNKNOWN) return { id, kind: 'unknown' };
  if (typeof value === 'number') return { id, kind: 'number', number: value };
  if (typeof value === 'string') return { id, kind: 'string', length: value.length };
  if (!isObject(value)) return { id, kind: 'primitive' };
  const length = peek(value, 'length');
  if (length === UNKNOWN) return { id, kind: 'unknown' };
  const native =
    typeof value === 'function' && /^function (\w+)\(\) \{ \[native code]/.exec(apply(toString, value, []));
  return {
    id,
    kind: 'object',
    length: isArray(value) ? value.length : undefined,
    native: native ? native[1] : undefined,
  };
}

export function sampleLoops({ isSuspect, onEnded }: LoopOptions): LoopWatch {
  const ids = new NativeMap<unknown, number>();
  const loops = new NativeMap<string, { round: number; samples: LoopSample[] }>();
  let complete: Omit<SampledLoop, 'stack'> | undefined;
  return {
    sample(key, round, roots) {
      if (!isSuspect(key, round)) return;
      const sample: LoopSample = {};
      for (const [path, root] of roots) sample[path] = describe(path.split('.').slice(1).reduce(peek, root), ids);
      const earlier = loops.get(key);
      const samples = [...(earlier?.round === round - 1 ? earlier.samples : []), sample];
      loops.set(key, { round, samples });
      if (samples.length === SAMPLED_ROUNDS) complete = { key, samples };
    },
    endSampled() {
      if (!complete) return;
      const error = new NativeError(LOOP_ENDED);
      onEnded({ ...complete, stack: String(error.stack) });
      complete = undefined;
      throw error;
    },
  };
}
