import { Buffer } from 'node:buffer';
import childProcess, { type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

let isUnobserved = false;

/** The same function, but no spy sees what it does. For the guard's own files, which are no act of the tests. */
export function unobserved<Args extends unknown[]>(work: (...args: Args) => void): (...args: Args) => void {
  return (...args) => {
    const before = isUnobserved;
    isUnobserved = true;
    try {
      work(...args);
    } finally {
      isUnobserved = before;
    }
  };
}

export const isObserved = (): boolean => !isUnobserved;

/** Calls `observe` before a function, without changing its name, its properties or its result. */
export function spyOn(owner: object, name: string, observe: (args: unknown[], self: unknown) => void): void {
  const members = owner as Record<string, unknown>;
  const original = members[name];
  if (typeof original !== 'function') return;
  members[name] = new Proxy(original, {
    apply(target, self, args) {
      if (!isUnobserved) observe(args, self);
      return Reflect.apply(target, self, args);
    },
    construct(target, args, newTarget) {
      observe(args, undefined);
      return Reflect.construct(target, args, newTarget);
    },
  });
}

/** For a function of `fs`: with a callback, synchronous and with a promise. */
export function spyOnEveryForm(name: string, observe: (args: unknown[]) => void): void {
  spyOn(fs, name, observe);
  spyOn(fs, `${name}Sync`, observe);
  spyOn(fs.promises, name, observe);
}

/** Every child that is not waited for starts here. */
export function spyOnSpawn(observe: (args: unknown[], child: ChildProcess) => void): void {
  spyOn(
    (childProcess as unknown as { ChildProcess: { prototype: object } }).ChildProcess.prototype,
    'spawn',
    (args, child) => observe(args, child as ChildProcess),
  );
}

const { captureStackTrace } = Error;
const RealError = Error;
const FRAMES_TAKEN = 16;
const SPIES = /\/sandbox\/guard\/(spy|inputs|variables)\.js$/;

/** The functions that led here, nearest first, from outside its spies. Built-in ones such as `Object.keys` are left out. */
export function callers(): { file: string; id: string }[] {
  const { prepareStackTrace, stackTraceLimit } = RealError;
  const holder: { stack?: unknown } = {};
  Reflect.set(RealError, 'prepareStackTrace', (_: unknown, frames: unknown) => frames);
  Reflect.set(RealError, 'stackTraceLimit', FRAMES_TAKEN);
  captureStackTrace(holder, callers);
  const frames = Array.isArray(holder.stack) ? (holder.stack as NodeJS.CallSite[]) : [];
  Reflect.set(RealError, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(RealError, 'stackTraceLimit', stackTraceLimit);
  return frames.flatMap((frame) => {
    const file = frame.getFileName();
    if (!file || SPIES.test(file)) return [];
    return { file, id: `${file} ${frame.getFunctionName()}` };
  });
}

/** A path in any of the forms that `fs` takes. Null for anything else, which is a file that is open already or a mistake. */
export function pathText(target: unknown): string | null {
  try {
    if (typeof target === 'string') return target;
    if (ArrayBuffer.isView(target)) return Buffer.from(target.buffer, target.byteOffset, target.byteLength).toString();
    return typeof target === 'object' && target !== null && 'href' in target
      ? fileURLToPath(String(target.href))
      : null;
  } catch {
    return null;
  }
}

export function opensForWriting(flags: unknown): boolean {
  const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;
  return typeof flags === 'string'
    ? /[wa+]/.test(flags)
    : typeof flags === 'number' && (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) !== 0;
}
