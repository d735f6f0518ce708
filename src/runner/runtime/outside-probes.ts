import { appendFileSync, readFileSync } from 'node:fs';
import type { Places } from '../../frameworks/vitest/protocol.js';
import type { ProbeReadings } from '../../model/probes.js';
import { createProbes } from './probes.js';

/** Probes for instrumented code that runs outside a worker. Each first hit is logged at once, since the process may be killed. */
export function outsideProbes(places: Places): ProbeReadings {
  const { size, mutant } = JSON.parse(readFileSync(places.outsideState, 'utf8')) as { size: number; mutant: number };
  const logged = new Set<string | symbol>();
  const counts = new Proxy(new Int32Array(size), {
    get: (target, probe) => Reflect.get(target, probe),
    set(target, probe, count) {
      if (!logged.has(probe)) appendFileSync(places.outsideLog, `${String(probe)}\n`);
      logged.add(probe);
      return Reflect.set(target, probe, count);
    },
  });
  return createProbes({ size, mutant, observe: false, counts });
}
