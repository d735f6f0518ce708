import { Buffer } from 'node:buffer';
import fs from 'node:fs';
import type { ProbeLayout, ProbeReadings } from '../../model/probes.js';
import type { Places } from '../../sandbox/surroundings.js';
import { createProbes } from './probes.js';

// Taken before tests or the effect watch can replace them.
const { appendFileSync, fstatSync, openSync, readFileSync, readSync, writeSync } = fs;
const { parse } = JSON;

/** Returns a function that tells the watchdog which test has just started. It works however busy the worker gets afterwards. */
export function openHeartbeat(places: Places): (test: number) => void {
  const file = openSync(places.heartbeat, 'w');
  const beat = new Int32Array(2);
  return (test) => {
    beat[0]!++;
    beat[1] = test;
    writeSync(file, beat, 0, beat.byteLength, 0);
  };
}

/** Returns a function that gives the probes which other processes have logged since it was last called. */
export function followOutsideLog(places: Places): () => number[] {
  const file = openSync(places.outsideLog, 'a+');
  let position = fstatSync(file).size;
  return () => {
    const fresh = Buffer.alloc(Math.max(0, fstatSync(file).size - position));
    if (fresh.length === 0) return [];
    position += readSync(file, fresh, 0, fresh.length, position);
    return [...new Set(fresh.toString().split('\n').filter(Boolean).map(Number))];
  };
}

export function readProbeLayout(places: Places): ProbeLayout {
  return parse(readFileSync(places.probeLayout, 'utf8')) as ProbeLayout;
}

/**
 * Probes for instrumented code that runs outside a worker. Each first hit is logged at once, since the process may be killed.
 * @public The preload that `surroundings.ts` writes calls it.
 */
export function outsideProbes(places: Places): ProbeReadings {
  const mutant = Number(readFileSync(places.outsideMutant, 'utf8'));
  const logged = new Set<number>();
  const watchCounts = (counts: Int32Array, first: number): Int32Array =>
    new Proxy(counts, {
      get: (target, probe) => Reflect.get(target, probe),
      set(target, probe, count) {
        const number = first + Number(probe);
        if (!logged.has(number)) appendFileSync(places.outsideLog, `${number}\n`);
        logged.add(number);
        return Reflect.set(target, probe, count);
      },
    });
  return createProbes({ layout: readProbeLayout(places), mutant, observe: false, watchCounts });
}
