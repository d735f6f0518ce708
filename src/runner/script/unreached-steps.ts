// What is lost when a test script breaks off, as far as its text shows.
import fs from 'node:fs';
import path from 'node:path';
import type { Conventions } from '../../frameworks/conventions.js';
import { withCalledScripts, type Script } from '../../project/scripts.js';

const BARE_START =
  /^(npx )?\w+( (run|--(run|ci|verbose|silent|runInBand|passWithNoTests|coverage\S*|reporters?[= ]\S+)))*$/;
const SETS_UP = /^(cd|source|\.|export) |(^| )\w+=|\b(dotenv|env-cmd)\b/;
const RUNS_FILE = /(?:^| )(?:(?:sh|bash|node|tsx|ts-node|zx)(?: -\S+)* |(?=\.\/))(\S+)/;

/** Whether the steps after the first `reached` starts of a framework may start one otherwise than its config alone does. */
export function hidesSettings(script: Script, frameworks: Conventions[], reached: number): boolean {
  const steps = withCalledScripts(script)
    .split(/[&|;\n()]/)
    .map((step) => step.trim());
  const names = (text: string): boolean =>
    frameworks.some(
      ({ name, script }) => script.test(text) && new RegExp(String.raw`(?<![\w:.-]|run )${name}(?![\w:.-])`).test(text),
    );
  const starts = steps.filter(names);
  if (reached > 0) return starts.length > reached;
  const runsFileThatStarts = (step: string): boolean => {
    const file = path.resolve(script.dir, RUNS_FILE.exec(step)?.[1] ?? '');
    return fs.statSync(file, { throwIfNoEntry: false })?.isFile() === true && names(fs.readFileSync(file, 'utf8'));
  };
  return starts.length > 0
    ? !starts.every((step) => BARE_START.test(step)) || steps.some((step) => SETS_UP.test(step))
    : steps.some(runsFileThatStarts);
}
