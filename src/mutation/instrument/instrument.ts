import { ts } from 'ts-morph';
import { printComponent } from './print-component.js';
import { componentOf, isMarkupRoot, renderingOf, scriptAround } from '../../syntax/source/components.js';
import type { Mutant } from '../../model/mutant.js';
import { emptyInstrumented, type Instrumented, type InstrumentedFile, type ProbeLayout } from '../../model/probes.js';
import type { SourceFacts } from '../../model/source.js';
import { stableHash } from '../../model/stable-hash.js';
import type { Checkpoint } from '../../model/test-facts.js';
import { watchLoops } from '../../runner/loops/watch.js';
import { needsObjectsForBoundary } from '../../syntax/source/impossible.js';
import { isLoop, lineAt, nodeAround, statementList } from '../../syntax/source/nodes.js';
import { outlineOf } from '../../syntax/source/outline.js';
import { walkProductionCode } from '../../syntax/source/production-code.js';
import type { FoundSite } from '../../syntax/source/sites.js';
import { firstSyntaxError } from '../../syntax/syntax-errors.js';
import type { Syntax } from '../../syntax/syntax.js';
import { declaredNames } from './bindings.js';
import { droppingImports } from './dropped-imports.js';
import { canPrecede, canWrap, isRune } from './placement.js';
import { ProbePlan } from './plan.js';
import { accessorDeclaration, accessorName, print } from './print.js';
import { addMutant } from './switches.js';

interface InstrumentOptions {
  syntax: Syntax;
  sources: SourceFacts[];
  mutants: Mutant[];
  checkpoints: Checkpoint[];
  /** Further nodes of the sources, of which it is to be known which tests reach them. */
  marks?: ts.Node[];
}

function siteProbe(plan: ProbePlan, { node, takenWhen }: FoundSite): number {
  // The default of a bindable prop is the rune's argument.
  if (ts.isCallExpression(node) && isRune(node) && node.arguments[0]) return plan.reached(node.arguments[0]);
  if (takenWhen === 'reached' || !canWrap(node)) return plan.reached(node);
  return takenWhen === 'equal' ? plan.comparison(node as ts.BinaryExpression).equal : plan.outcome(node)[takenWhen];
}

function addTicks(plan: ProbePlan, node: ts.Node): void {
  if (isLoop(node)) plan.addTick(node);
  ts.forEachChild(node, (child) => addTicks(plan, child));
}

/** Compiles every mutant in behind a switch, and adds the probes that one unmutated run reads. */
export function instrument({ syntax, sources, mutants, checkpoints, marks = [] }: InstrumentOptions): Instrumented {
  const code = emptyInstrumented();
  const work = new Map<string, FileWork>();
  const workOn = (file: string): FileWork =>
    work.get(file) ?? work.set(file, { mutants: [], checkpoints: [] }).get(file)!;
  const parsed = (file: string): ts.SourceFile => syntax.sourceFile(file).compilerNode;
  for (const source of sources) workOn(source.file).source = source;
  for (const mutant of mutants) if (!mutant.ignoredBecause) workOn(mutant.file).mutants.push(mutant);
  for (const checkpoint of checkpoints)
    if (!firstSyntaxError(parsed(checkpoint.file))) workOn(checkpoint.file).checkpoints.push(checkpoint);

  let firstSwitch = 0;
  for (const [file, wanted] of work) {
    const [text, key] = [syntax.project.texts[file]!, stableHash(file)];
    const start = { firstProbe: code.layout.size, firstSwitch };
    const plan = planFile(parsed(file), wanted, start, code);
    for (const [index, node] of marks.entries())
      if (node.getSourceFile() === parsed(file)) code.marks[index] = start.firstProbe + plan.reached(node);
    const accessor = accessorName(file, text);
    const declaration = accessorDeclaration(accessor, key, declaredNames(parsed(file)));
    const printed = (): string => print(parsed(file), text, plan, { accessorAt: () => accessor });
    const component = componentOf(parsed(file));
    code.texts.set(
      file,
      component
        ? printComponent(parsed(file), component, plan, accessor, declaration)
        : `${wanted.source ? watchLoops(file, printed()) : printed()}\n${declaration}\n`,
    );
    code.layout.files[key] = start;
    code.layout.size += plan.probes;
    firstSwitch += plan.switches;
  }
  const dropsImports = droppingImports(syntax);
  for (const mutant of mutants) {
    const probes = code.mutants.get(mutant.id);
    if (probes && dropsImports(mutant)) probes.dropsImports = true;
  }
  return code;
}

interface FileWork {
  source?: SourceFacts;
  mutants: Mutant[];
  checkpoints: Checkpoint[];
}

/** Plans one file in its own numbers, and enters them in `code` as the whole project counts them. */
function planFile(
  sourceFile: ts.SourceFile,
  { source, mutants, checkpoints }: FileWork,
  { firstProbe, firstSwitch }: ProbeLayout['files'][string],
  code: Instrumented,
): ProbePlan {
  const plan = new ProbePlan();
  const inProject = (probe: number): number => firstProbe + probe;
  const watchForObjects = (id: string, node: ts.Node): void => {
    if (needsObjectsForBoundary(node) && canWrap(node))
      code.needingObjects.set(id, {
        reach: inProject(plan.reached(node)),
        coerced: inProject(plan.comparison(node).coerced),
      });
  };
  if (source) {
    const loaded = inProject(plan.reached(sourceFile));
    const lines = source.ignoredBecause ? [] : addLineProbes(plan, sourceFile);
    code.sources.set(source.file, { loaded, lines: lines.map(([line, probe]) => [line, inProject(probe)]) });
  }
  if (source && !source.ignoredBecause) {
    const { functions, sites } = outlineOf(sourceFile);
    for (const { facts, body } of functions) code.functions.set(facts.id, inProject(plan.reached(body)));
    for (const { facts, found } of sites) code.sites.set(facts.id, inProject(siteProbe(plan, found)));
    for (const { facts, found } of sites) if (found.kind === 'boundary') watchForObjects(facts.id, found.node);
  }
  for (const mutant of mutants) {
    const own = addMutant(plan, sourceFile, mutant);
    if (mutant.family === 'boundary') watchForObjects(mutant.id, nodeAround(sourceFile, mutant.span));
    code.mutants.set(mutant.id, {
      switch: own.switch === null ? null : firstSwitch + own.switch,
      reach: inProject(own.reach),
      mayDiffer: own.mayDiffer.map(inProject),
      differed: own.differed === null ? null : inProject(own.differed),
    });
  }
  for (const { id, span } of checkpoints)
    code.checkpoints.set(id, inProject(plan.reached(nodeAround(sourceFile, span))));
  addTicks(plan, sourceFile);
  return plan;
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
    if (isMarkupRoot(node) && canWrap(node)) add(node, node);
    if (!canPrecede(node) || ts.isBlock(node) || ts.isEmptyStatement(node)) return;
    const isPerInstance = node.parent === sourceFile && scriptAround(node)?.isPerInstance;
    const list = isPerInstance ? renderingOf(sourceFile) : node.parent;
    const run = runs.get(list) ?? { startsAt: list };
    const counted = statementList(node.parent) ? (run.startsAt ?? node) : node;
    add(node, counted);
    runs.set(list, { startsAt: mayLeaveBlock(node) ? null : counted });
  });
  return [...lines].sort(([a], [b]) => a - b);
}
