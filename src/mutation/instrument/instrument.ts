import { ts } from 'ts-morph';
import type { Mutant } from '../../model/mutant.js';
import type { Instrumented } from '../../model/probes.js';
import type { SourceFacts } from '../../model/source.js';
import type { Checkpoint } from '../../model/test-facts.js';
import { isLoop, nodeAround } from '../../syntax/source/nodes.js';
import { outlineOf } from '../../syntax/source/outline.js';
import type { FoundSite } from '../../syntax/source/sites.js';
import { firstSyntaxError } from '../../syntax/syntax-errors.js';
import type { Syntax } from '../../syntax/syntax.js';
import { accessorDeclaration, accessorName } from './accessor.js';
import { declaredNames } from './bindings.js';
import { addLineProbes } from './line-probes.js';
import { canWrap } from './placement.js';
import { Plan } from './plan.js';
import { print } from './print.js';
import { addMutant } from './switches.js';

interface InstrumentOptions {
  syntax: Syntax;
  sources: SourceFacts[];
  mutants: Mutant[];
  checkpoints: Checkpoint[];
}

function siteProbe(plan: Plan, { node, takenWhen }: FoundSite): number {
  if (takenWhen === 'reached' || !canWrap(node)) return plan.reached(node);
  return takenWhen === 'equal' ? plan.comparison(node as ts.BinaryExpression).equal : plan.outcome(node)[takenWhen];
}

function addTicks(plan: Plan, node: ts.Node): void {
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
  const plans = new Map<string, Plan>();
  const planOf = (file: string): Plan => plans.get(file) ?? plans.set(file, new Plan(counters)).get(file)!;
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
