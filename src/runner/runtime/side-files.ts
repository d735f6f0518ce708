import { Buffer } from 'node:buffer';
import fs from 'node:fs';
import type { Places } from '../../frameworks/vitest/protocol.js';

// Taken before tests or the effect watch can replace them.
const { fstatSync, openSync, readSync, writeSync } = fs;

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
