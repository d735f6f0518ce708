import type { Span } from '../../model/source.js';
import type { ComponentParts, MarkupExpression, Unread } from './component.js';

/** A node of the markup or of its JavaScript, in the tree of Svelte 5 or of Svelte 4. */
interface SvelteNode extends Span {
  type: string;
  data?: string;
  name?: string;
  test?: SvelteNode;
  expression?: SvelteNode;
  key?: SvelteNode;
  context?: SvelteNode | null;
  value?: unknown;
  tag?: SvelteNode;
  right?: SvelteNode;
  arguments?: SvelteNode[];
  declaration?: { declarations: { init?: SvelteNode }[] };
}

interface Block extends Span {
  content: Span;
}

interface Compiler {
  VERSION: string;
  parse(
    text: string,
    options: object,
  ): Partial<Record<'instance' | 'module' | 'css', Block | null>> & {
    fragment?: { nodes: SvelteNode[] };
    html?: { children: SvelteNode[] };
  };
}

const CHILDREN = 'fragment nodes children attributes value consequent alternate else body fallback pending then catch';
const CONDITIONS = ['IfBlock', 'ClassDirective', 'Class'];
/** These hold a pattern or a place to assign to. */
const NO_VALUES = ['BindDirective', 'Binding', 'LetDirective', 'Let'];
/** A preprocessor may have to turn their contents into what the compiler reads. */
const PREPROCESSED = /<!--[^]*?-->|(<(script|style)(?:\s(?:"[^"]*"|'[^']*'|[^'">])*)?>)([^]*?)(<\/\2\s*>)/g;

function expressionsOf(node: SvelteNode): (SvelteNode | undefined)[] {
  const { type, test, expression, key, tag, declaration } = node;
  if (declaration) return declaration.declarations.map(({ init }) => init);
  if (type === 'ConstTag') return [expression?.right];
  if (type === 'RenderTag') return (expression?.expression ?? expression)?.arguments ?? [];
  // In `class:open`, the expression is the name itself.
  const isShorthand = node.name !== undefined && expression?.name === node.name && expression.end === node.end;
  return NO_VALUES.includes(type) || isShorthand ? [] : [test, expression, key, tag];
}

export function readSvelte(compiler: Compiler, text: string): ComponentParts | Unread {
  const dialect = /<template\s+lang=["']?(?!html)(\w+)/.exec(text)?.[1];
  if (dialect) return { why: `a template in ${dialect} is not analysed` };
  const blanked = text.replace(PREPROCESSED, (whole, opening, _name, content: string, closing) =>
    opening ? `${opening}${' '.repeat(content.length)}${closing}` : whole,
  );
  const { instance, module, css, fragment, html } = compiler.parse(blanked, { modern: true });

  const expressions: MarkupExpression[] = [];
  const comments: ComponentParts['comments'] = [];
  const attributes: ComponentParts['attributes'] = [];
  const isShown = ({ type, data = '' }: SvelteNode): boolean =>
    type !== 'Comment' && type !== 'Options' && (type !== 'Text' || /\S/.test(data));
  const visit = (node: SvelteNode, index: number, siblings: SvelteNode[]): void => {
    const next = node.type === 'Comment' ? siblings.slice(index).find(isShown) : undefined;
    if (next) comments.push({ start: node.start, end: node.end, about: { start: next.start, end: next.end } });
    const use = CONDITIONS.includes(node.type) ? 'condition' : 'value';
    const form = node.type === 'EachBlock' && !node.context ? ({ refusesParentheses: true } as const) : {};
    for (const found of expressionsOf(node))
      if (found?.start !== undefined) expressions.push({ start: found.start, end: found.end, use, ...form });
    if (node.type === 'Attribute' && Array.isArray(node.value))
      for (const { type, start, end } of node.value as SvelteNode[])
        if (type === 'Text') attributes.push({ start, end, name: node.name! });
    for (const slot of CHILDREN.split(' ')) {
      const value: unknown = Reflect.get(node, slot);
      if (value && typeof value === 'object') ([value].flat() as SvelteNode[]).forEach(visit);
    }
  };
  const nodes = fragment?.nodes ?? html?.children ?? [];
  nodes.forEach(visit);

  const snippets = nodes.filter(({ type }) => type === 'SnippetBlock');
  const shown = nodes.filter((node) => isShown(node) && !snippets.includes(node));
  const scripts = [module, instance].filter((block) => !!block);
  const isTyped = ({ start, content }: Block): boolean =>
    /\blang=["']?(ts|typescript)\b/.test(text.slice(start, content.start));
  return {
    ...{ framework: 'svelte', expressions, attributes, comments },
    lang: scripts.some(isTyped) ? 'ts' : 'js',
    moduleTag: parseInt(compiler.VERSION) >= 5 ? '<script module>' : '<script context="module">',
    scripts: scripts.map(({ content }) => ({
      ...{ start: content.start, end: content.end },
      isPerInstance: content === instance?.content,
    })),
    blocks: [...scripts, ...(css ? [css] : [])].map(({ start, end }) => ({ start, end })),
    snippets: snippets.map(({ start, end, expression }) => ({ start, end, name: expression!.name! })),
    markup: shown[0] ? { start: shown[0].start, end: shown.at(-1)!.end } : null,
  };
}
