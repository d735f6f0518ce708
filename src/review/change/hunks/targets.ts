// Tells the search for inputs where a hunk is, and which values are worth trying there.
import { ts } from 'ts-morph';
import { importsOf } from '../../../project/imports/graph.js';
import { literalReader } from '../../../search/read/literals.js';
import type { Target } from '../../../search/worker/job.js';
import { contains, spanOf } from '../../../syntax/source/nodes.js';
import type { ParsedProject } from '../../load-project.js';
import type { Search } from './differences.js';
import { namesBoundBy } from './edits.js';
import type { FoundHunk } from './find-hunks.js';
import { bodiesIn } from './pieces.js';

export function textOf({ pieces }: FoundHunk, side: 'before' | 'after'): string {
  return pieces.flatMap((piece) => piece[side].map(({ outer }) => ` ${outer.getText()}`)).join('\n');
}

/**
 * What runs on import bears on the functions that name it, in its file and in those that import it, or that name data made
 * from it. What has no name may bear on any.
 */
function functionsUsing({ facts, pieces }: FoundHunk, { project, sources, syntax }: ParsedProject): string[] {
  const names = new Set(pieces.flatMap(({ marks }) => marks.map(topStatementOf).flatMap(namesBoundBy)));
  const users = sources.filter(({ file }) => importsOf(project, file).includes(facts.file));
  return [...sources.filter(({ file }) => file === facts.file), ...users].flatMap(({ file, functions }) => {
    const { statements } = syntax.sourceFile(file).compilerNode;
    const isUser = (node: ts.Node): boolean =>
      names.size === 0 ||
      node
        .getText()
        .split(/[^\w$]+/)
        .some((word) => names.has(word));
    for (const each of names.size > 0 ? statements : [])
      if (bodiesIn(each).length === 0 && isUser(each)) for (const name of namesBoundBy(each)) names.add(name);
    const spans = statements.filter(isUser).map(spanOf);
    return functions.flatMap(({ id, span }) => (spans.some((each) => contains(each, span)) ? id : []));
  });
}

function topStatementOf(node: ts.Node): ts.Node {
  return ts.findAncestor(node, ({ parent }) => parent !== undefined && ts.isSourceFile(parent)) ?? node;
}

/** A check for a missing value or for a type. A bare `!` does not count: refactorings add and drop it freely. */
const CHECKS_INPUT = /\b(typeof|instanceof|null|undefined|throw|catch|is[A-Z]\w*)\b|\?[.?]|\|\||&&|\bif \(!?[\w.]+\)/;

export function targetOf(
  hunk: FoundHunk,
  id: string,
  { suite, reach, planner, comparison, secretFilter }: Search,
): Target {
  const { code, runnable } = suite;
  const { facts, pieces } = hunk;
  const mayDiffer = [
    ...reach.probesOf(hunk),
    ...(facts.functionId === null ? functionsUsing(hunk, runnable) : []).flatMap((id) => code.functions.get(id) ?? []),
  ];
  const target = planner.targetOf(
    { ...facts, id },
    {
      probes: { switch: -1, reach: mayDiffer[0]!, mayDiffer, differed: null },
      // Inputs outside the types matter only where the change is about them.
      isDefensive: CHECKS_INPUT.test(textOf(hunk, 'before')) !== CHECKS_INPUT.test(textOf(hunk, 'after')),
    },
  );
  const literalsAtBase = literalReader(comparison.base);
  const oldLiterals = pieces
    .flatMap(({ before }) => before)
    .map(({ node }) => literalsAtBase({ file: comparison.base.pathOf(node.getSourceFile()), span: spanOf(node) })[0]!);
  const [own, ...around] = target.literals;
  const merged = [own!, ...oldLiterals].reduce((a, b) => ({
    strings: [...new Set([...a.strings, ...b.strings])],
    numbers: [...new Set([...a.numbers, ...b.numbers])],
    keys: [...new Set([...a.keys, ...b.keys])],
  }));
  // Without types, a crash may only mean that the input was nonsense.
  return {
    ...target,
    literals: [merged, ...around].map(secretFilter.literals),
    countsCrashes: /\.[cm]?tsx?$/.test(facts.file),
  };
}
