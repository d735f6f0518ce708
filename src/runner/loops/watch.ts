// Has each loop of a text count its rounds, and show its variables for 16 rounds in every 4,096.
import type { Node } from 'oxc-parser';
import { LOOPS_GLOBAL, SAMPLED_ROUNDS } from '../../model/probes.js';
import { isCode } from '../../project/layout/names.js';
import { nodesIn, parse } from '../../project/parse.js';
import {
  BUILT_INS,
  childrenOf,
  declaredBy,
  importsOf,
  isLoop,
  localsOf,
  ownNodes,
  pathOf,
  rootOf,
  type Loop,
} from './paths.js';

export const ROUND = '__testArchitectRound';
const WINDOW = 4096 - SAMPLED_ROUNDS;
const LOOPS = `globalThis.${LOOPS_GLOBAL}`;

/** Other code runs while such a loop waits, so nothing can be proved of it. */
function waits(loop: Loop): boolean {
  return ownNodes(loop).some(
    (node) => node.type === 'AwaitExpression' || node.type === 'YieldExpression' || ('await' in node && node.await),
  );
}

/** A variable that is not initialised yet throws, and the loop then has no samples. */
function sampling(key: string, loop: Loop, variables: Set<string>): string {
  const locals = localsOf(loop);
  const paths = [...new Set(ownNodes(loop).flatMap((node) => pathOf(node) ?? []))].filter(
    (path) => variables.has(rootOf(path)) && !locals.has(rootOf(path)),
  );
  const values = paths.map((path) => `[${JSON.stringify(path)},${rootOf(path)}]`);
  const sample = `try{${LOOPS}.sample(${JSON.stringify(key)},${ROUND},[${values.join()}])}catch{}`;
  return `if((++${ROUND}&${WINDOW})==${WINDOW}&&${LOOPS}){${sample}${LOOPS}.endSampled()}`;
}

/** No line moves. A loop is known as `<number> <file>`. */
export function watchLoops(file: string, text: string): string {
  if (!isCode(file) || !/\b(for|while)\s*\(/.test(text)) return text;
  const { program } = parse(file, text);
  const nodes = nodesIn(program);
  const variables = new Set(['this', ...BUILT_INS, ...nodes.flatMap(declaredBy), ...importsOf(program)]);
  if (variables.has('globalThis')) return text;
  const labels = new Map<Node, Node>(
    nodes.flatMap((node) => (node.type === 'LabeledStatement' ? [[node.body, node]] : [])),
  );
  const withLabels = (node: Node): Node => (labels.has(node) ? withLabels(labels.get(node)!) : node);
  // After a line without a semicolon, a block could become the body of a declared function.
  const listed = new Set(nodes.filter(({ type }) => /^(Program|SwitchCase)$|Block/.test(type)).flatMap(childrenOf));
  const loops = nodes.filter(isLoop).filter((loop) => !waits(loop));
  const inserts = loops.flatMap((loop, number) => [
    { at: withLabels(loop).start, code: `${listed.has(withLabels(loop)) ? ';' : ''}{let ${ROUND}=0;` },
    { at: loop.body.start, code: `{${sampling(`${number} ${file}`, loop, variables)}` },
    { at: loop.body.end, code: '}' },
    { at: loop.end, code: '}' },
  ]);
  inserts.sort((a, b) => a.at - b.at);
  const pieces = inserts.map(({ at, code }, index) => text.slice(inserts[index - 1]?.at ?? 0, at) + code);
  return pieces.join('') + text.slice(inserts.at(-1)?.at ?? 0);
}
