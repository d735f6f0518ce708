import { ts } from 'ts-morph';
import type { Mutant } from '../../model/mutant.js';
import type { Instrumented, InstrumentedFile } from '../../model/probes.js';
import type { SourceFacts } from '../../model/source.js';
import type { Checkpoint } from '../../model/test-facts.js';
import { isLoop, lineAt, nodeAround, statementList } from '../../syntax/source/nodes.js';
import { outlineOf } from '../../syntax/source/outline.js';
import { walkProductionCode } from '../../syntax/source/production-code.js';
import type { FoundSite } from '../../syntax/source/sites.js';
import { firstSyntaxError } from '../../syntax/syntax-errors.js';
import type { Syntax } from '../../syntax/syntax.js';
import { declaredNames } from './bindings.js';
import { canPrecede, canWrap } from './placement.js';
import { ProbePlan } from './plan.js';
import { accessorDeclaration, accessorName, print } from './print.js';
import { addMutant } from './switches.js';

interface InstrumentOptions {
  syntax: Syntax;
  sources: SourceFacts[];
  mutants: Mutant[];
  checkpoints: Checkpoint[];
}

function siteProbe(plan: ProbePlan, { node, takenWhen }: FoundSite): number {
  if (takenWhen === 'reached' || !canWrap(node)) return plan.reached(node);
  return takenWhen === 'equal' ? plan.comparison(node as ts.BinaryExpression).equal : plan.outcome(node)[takenWhen];
}

function addTicks(plan: ProbePlan, node: ts.Node): void {
  if (isLoop(node)) plan.addTick(node);
  ts.forEachChild(node, (child) => addTicks(plan, child));
}

/** Compiles every mutant in behind a switch, and adds the probes that one unmutated run reads. */
export function instrument({ syntax, sources, mutants, checkpoints }: InstrumentOptions): Instrumented {
  const result: Instrumented = {
    ...{ texts: new Map(), probeCount: 0, functions: new Map(), sites: new Map() },
    ...{ checkpoints: new Map(), sources: new Map(), mutants: new Map() },
  };
  const counters = { probes: 0, switches: 0 };
  const plans = new Map<string, ProbePlan>();
  const planOf = (file: string): ProbePlan => plans.get(file) ?? plans.set(file, new ProbePlan(counters)).get(file)!;
  const parsed = (file: string): ts.SourceFile => syntax.sourceFile(file).compilerNode;

  for (const { file, ignoredBecause } of sources) {
    const plan = planOf(file);
    result.sources.set(file, {
      loaded: plan.reached(parsed(file)),
      lines: ignoredBecause ? [] : addLineProbes(plan, parsed(file)),
    });
    if (ignoredBecause) continue;
    const { functions, sites } = outlineOf(parsed(file));
    for (const { facts, node } of functions) result.functions.set(facts.id, plan.reached(node.body));
    for (const { facts, found } of sites) result.sites.set(facts.id, siteProbe(plan, found));
  }
  for (const mutant of mutants) {
    if (!mutant.ignoredBecause)
      result.mutants.set(mutant.id, addMutant(planOf(mutant.file), parsed(mutant.file), mutant));
  }
  for (const { id, file, span } of checkpoints) {
    if (!firstSyntaxError(parsed(file)))
      result.checkpoints.set(id, planOf(file).reached(nodeAround(parsed(file), span)));
  }

  for (const [file, plan] of plans) {
    const text = syntax.project.texts[file]!;
    const accessor = accessorName(file, text);
    addTicks(plan, parsed(file));
    result.texts.set(
      file,
      `${print(parsed(file), text, plan, accessor)}\n${accessorDeclaration(accessor, declaredNames(parsed(file)))}\n`,
    );
  }
  return { ...result, probeCount: counters.probes };
}

function mayLeaveBlock(statement: ts.Node): boolean {
  return (
    ts.isIfStatement(statement) || ts.isSwitchStatement(statement) || ts.isTryStatement(statement) || isLoop(statement)
  );
}

/** One probe serves a straight run of statements; a new one starts after any that may leave the block. */
function addLineProbes(plan: ProbePlan, sourceFile: ts.SourceFile): InstrumentedFile['lines'] {
  const lines = new Map<number, number>();
  const runs = new Map<ts.Node, { startsAt: ts.Node | null }>();
  const add = (node: ts.Node, counted: ts.Node): void => {
    const line = lineAt(sourceFile, node.getStart());
    if (!lines.has(line)) lines.set(line, plan.reached(counted));
  };
  walkProductionCode(sourceFile, (node) => {
    if (ts.isArrowFunction(node) && !ts.isBlock(node.body)) add(node.body, node.body);
    if (!canPrecede(node) || ts.isBlock(node) || ts.isEmptyStatement(node)) return;
    const run = runs.get(node.parent) ?? { startsAt: node.parent };
    const counted = statementList(node.parent) ? (run.startsAt ?? node) : node;
    add(node, counted);
    runs.set(node.parent, { startsAt: mayLeaveBlock(node) ? null : counted });
  });
  return [...lines].sort(([a], [b]) => a - b);
}
