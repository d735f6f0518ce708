// A component's probes: counted as its module loads and as it renders, and reached from its markup.
import { ts } from 'ts-morph';
import type { TextEdit } from '../../model/project.js';
import { refusesSemicolon, type Component } from '../../project/components/component.js';
import {
  expressionAt,
  isInMarkup,
  isMarkupRoot,
  liftedConstants,
  renderingOf,
} from '../../syntax/source/components.js';
import { isFunction, spanOf, unwrap } from '../../syntax/source/nodes.js';
import type { ProbePlan } from './plan.js';
import { print } from './print.js';
import { onOneLine } from './single-line.js';

/** A Vue template looks every name up on the component, but for a few built-ins. This one carries our function. */
const CARRIER = 'decodeURIComponent';
const ESCAPES: Record<string, string> = { '"': '&quot;', "'": '&#39;', '}}': '} } ' };

/** What may be the options of a Vue component that has no `<script setup>`. Only a run tells for a name or a call. */
function optionsOf({ statements }: ts.SourceFile): ts.Expression | undefined {
  const exported = statements.find(ts.isExportAssignment)?.expression;
  const value = exported && unwrap(exported);
  return value && !isFunction(value) && !ts.isClassExpression(value) ? exported : undefined;
}

export function printComponent(
  sourceFile: ts.SourceFile,
  component: Component,
  plan: ProbePlan,
  accessor: string,
  declaration: string,
): string {
  const { text, framework, scripts, moduleTag } = component;
  const count = (node: ts.Node): string => `${accessor}().c[${plan.reached(node)}]++;`;
  const [loaded, rendered] = [count(sourceFile), count(renderingOf(sourceFile))];
  const isVue = framework === 'vue';
  const [instance, module] = [true, false].map((wanted) => scripts.find((each) => each.isPerInstance === wanted));
  const options = isVue && !instance ? optionsOf(sourceFile) : undefined;
  const hook = `{beforeCreate(){${rendered}}}`;

  const lifted = liftedConstants(sourceFile);
  const opening = [
    `${declaration};${isVue ? `${CARRIER}.${accessor}=${accessor};` : ''}${loaded}`,
    ...lifted.map((statement) => `${onOneLine(statement)};`),
    // Nothing shows when a function or a class is rendered, so its loading has to do.
    !isVue || instance || options ? '' : module ? rendered : `export default ${hook}`,
  ].join('');
  const insert = (at: number, replacement: string): TextEdit => ({ start: at, end: at, replacement });
  const rest = lifted
    .map(spanOf)
    .reduce(
      (all, { start, end }) => all.slice(0, start) + text.slice(start, end).replace(/./g, ' ') + all.slice(end),
      text,
    );

  const printed = print(sourceFile, rest, plan, {
    accessorAt: (node) => (isVue && isInMarkup(node) ? `${CARRIER}.${accessor}` : accessor),
    atTop: [
      ...(module ? [insert(module.start, opening)] : []),
      ...(instance ? [insert(instance.start, rendered)] : []),
    ],
    alsoChanged: options,
    finish(node, code) {
      if (node === options)
        return `(c=>{if(typeof c=="object")c.mixins=[...c.mixins||[],${hook}];else ${rendered}return c})(${code})`;
      const expression = isMarkupRoot(node) ? expressionAt(component, spanOf(node)) : undefined;
      if (expression?.refusesParentheses) return `[${code}][0]`;
      if (!expression?.endsAt) return code;
      const whole = refusesSemicolon(expression, text) ? `(...${accessor})=>(${code})(...${accessor})` : code;
      return whole.replaceAll(expression.endsAt, ESCAPES[expression.endsAt]!);
    },
  });
  return [
    printed,
    ...(module ? [] : [`${moduleTag}${opening}</script>`]),
    ...(instance || isVue ? [] : [`<script>${rendered}</script>`]),
  ].join('\n');
}
