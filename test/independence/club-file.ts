import { subjectOf } from '../../src/independence/subject.js';
import { instrumented } from '../judge/club.js';
import { memoryRunner } from '../judge/memory-runner.js';
import { fileRef } from '../judge/results.js';

export const FILE = 'test/club.test.js';
export const ERROR = 'Expected true.';

export const bystander = ({ isAdult }) => isAdult(30);
export const signsUpChild = ({ module }) => void (module.child = 9);
export const wantsNoChild = ({ module }) => module.child === undefined;
export const wantsChild = ({ module }) => module.child === 9;

export function subjectFor(file, options) {
  const runner = memoryRunner({ [FILE]: file }, options);
  return { subject: subjectOf(runner, fileRef(FILE), instrumented()), cost: runner.cost };
}
