// A worker ends a loop on suspicion. That stands only with a proof; otherwise the trial runs again and the loop is left to spin.
import path from 'node:path';
import type { Node } from 'oxc-parser';
import { LOOP_ENDED, type SampledLoop } from '../../model/probes.js';
import type { Overlay } from '../../model/project.js';
import { stableHash } from '../../model/stable-hash.js';
import { nodesIn, parse } from '../../project/parse.js';
import type { Trial, TrialProbes, TrialResult } from '../trial.js';
import { asRun } from './as-run.js';
import {
  childrenOf,
  declaredBy,
  importsOf,
  isFunctionOrClass,
  isLoop,
  ownNodes,
  pathOf,
  targetsOf,
  type Loop,
} from './paths.js';
import { cannotEnd } from './proof.js';

type Run = (trial: Trial) => Promise<TrialResult>;

export function provingLoops(run: Run): Run {
  return async (trial) => {
    const { overlay, probes } = trial;
    if (!probes?.endsLoops) return run(trial);
    for (const unproved: string[] = []; ;) {
      const { sampledLoop, ...result } = await run({ ...trial, probes: { ...probes, unproved } });
      if (!sampledLoop) return result;
      if (failedByIt(result) && isEndless(sampledLoop, overlay!, probes)) return { ...result, isProved: true };
      unproved.push(sampledLoop.key);
    }
  };
}

/** An endless loop can still end in an error, such as a text that grows too long. Where ours failed a test, so would that. */
function failedByIt({ tests, errors }: TrialResult): boolean {
  return [...errors, ...tests.map(({ error }) => error)].some((error) => error?.message === LOOP_ENDED);
}

/** The overlay's text is as `watchLoops` left it. */
export function isEndless(
  { key, samples, stack }: SampledLoop,
  overlay: Overlay,
  { layout, mutant = -1 }: Pick<TrialProbes, 'layout' | 'mutant'>,
): boolean {
  const file = key.replace(/^\d+ /, '');
  const text = overlay.get(file) ?? '';
  const callers = [...overlay].filter(([other]) => other === file || stack.includes(path.posix.basename(other)));
  const around = nodesAround(parse(file, text).program, text.indexOf(`.sample(${JSON.stringify(key)},`));
  const loop = around.findLast(isLoop);
  if (!loop) return false;
  const accessor = /function (\w+)\(\)\{return \1\.p\|\|/.exec(text)?.[1];
  const on = mutant - (layout.files[stableHash(file)]?.firstSwitch ?? 0);
  const running = asRun(loop, text, { accessor, on }) as Loop;
  return cannotEnd(running, samples, {
    isPrivate: (name) => isPrivate(name, around.slice(0, around.indexOf(loop) + 1)),
    rethrows: callers.some(([caller, code]) => rethrows(caller, code ?? '')),
  });
}

function rethrows(file: string, text: string): boolean {
  return nodesIn(parse(file, text).program).some(
    (node) => node.type === 'CatchClause' && ownNodes(node).some(({ type }) => type === 'ThrowStatement'),
  );
}

/** Outermost first. */
function nodesAround(node: Node, offset: number): Node[] {
  const inner = childrenOf(node).find(({ start, end }) => start <= offset && offset < end);
  return [node, ...(inner ? nodesAround(inner, offset) : [])];
}

function assigns(root: Node, name: string): boolean {
  const targetOf = (node: Node): Node | null => {
    if (node.type === 'UpdateExpression') return node.argument;
    const isAssigning = node.type === 'AssignmentExpression' || /^For(In|Of)/.test(node.type);
    return isAssigning ? (node as { left: Node }).left : null;
  };
  return nodesIn(root).some((node) => targetsOf(targetOf(node)).some((target) => pathOf(target) === name));
}

/** Nothing assigns to it, or it belongs to this call of the loop's function and no inner function does. */
function isPrivate(name: string, around: Node[]): boolean {
  if (!assigns(around[0]!, name)) return !importsOf(around[0]!).includes(name);
  const scopes = around.slice(Math.max(0, around.findLastIndex(isFunctionOrClass)));
  const inFunction = childrenOf(scopes[0]!).flatMap(ownNodes);
  const declarations = [
    ...scopes.flatMap((scope) => [scope, ...childrenOf(scope).filter(({ type }) => type === 'VariableDeclaration')]),
    ...inFunction.filter((node) => node.type === 'VariableDeclaration' && node.kind === 'var'),
  ];
  return (
    declarations.flatMap(declaredBy).includes(name) &&
    !inFunction.some((node) => isFunctionOrClass(node) && assigns(node, name))
  );
}
