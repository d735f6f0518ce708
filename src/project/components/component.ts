// A Vue or Svelte file, as its own compiler divides it, and as one script in which each piece of code keeps its offset.
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Node, Program } from 'oxc-parser';
import { attempt } from '../../model/attempt.js';
import type { Span } from '../../model/source.js';
import { nodesIn, parse } from '../parse.js';
import { readSvelte } from './svelte.js';
import { readVue } from './vue.js';

export interface Script extends Span {
  /** It runs for each instance, and not once as the module loads. */
  isPerInstance: boolean;
}

export interface MarkupExpression extends Span {
  /** Vue tells from its form whether to call a `handler` or to run it. */
  use: 'condition' | 'value' | 'handler';
  /** The text that would end it early: its attribute's quote, or Vue's closing braces. */
  endsAt?: string;
  /** Svelte cannot find the end of the list of an `{#each}` without `as`, if that ends in a parenthesis. */
  refusesParentheses?: true;
}

export interface ComponentParts {
  framework: 'vue' | 'svelte';
  lang: 'js' | 'jsx' | 'ts' | 'tsx';
  /** The opening tag of a script that runs as the module loads. */
  moduleTag: string;
  scripts: Script[];
  /** The script and style elements, with their tags. */
  blocks: Span[];
  /** Svelte's top-level snippets. They render nothing where they stand, and a script may name them. */
  snippets?: (Span & { name: string })[];
  /** From the first node that it renders to the last. */
  markup: Span | null;
  expressions: MarkupExpression[];
  /** The plain text that attributes are set to. */
  attributes: (Span & { name: string })[];
  /** Each comment of the markup, with the node that follows it. */
  comments: (Span & { about: Span })[];
}

export interface Component extends ComponentParts {
  text: string;
  /** Blanks stand for the rest of the markup, but for an `if (…)` around each condition and an array around the other expressions. */
  code: string;
  /** The text of the markup in which a space is part of a value: the literals of expressions, and most attributes. */
  literals: Span[];
  /** It has neither a script nor an expression, as an icon may. */
  isStatic: boolean;
}

/** Why a component cannot be read. */
export interface Unread {
  why: string;
  /** The fault is in the file, and no limit of ours. */
  isRefused?: true;
}

const READERS = {
  '.vue': { compiler: 'vue/compiler-sfc', read: readVue },
  '.svelte': { compiler: 'svelte/compiler', read: readSvelte },
};

/** Lists whose spacing means nothing, and which formatters change. */
const FORMATTED_ATTRIBUTES = ['class', 'style', 'srcset', 'sizes', 'd', 'points'];

/** The last text read of each file, so that every step of a review shares one parse. */
const known = new Map<string, { text: string; result: Component }>();

export function readComponent(root: string, file: string, text: string): Component | Unread {
  const [absolute, ending] = [path.join(root, file), path.extname(file)];
  if (known.get(absolute)?.text === text) return known.get(absolute)!.result;
  if (!(ending in READERS)) return { why: `${ending} files are not analysed` };
  const { compiler, read } = READERS[ending as keyof typeof READERS];
  const loaded: unknown = attempt(() => createRequire(absolute)(compiler));
  if (!loaded) return { why: `${compiler} cannot be loaded from the project` };
  try {
    // A compiler may drop a byte order mark; a space in its place keeps every offset true.
    const parts = read(loaded as never, text.replace(/^\uFEFF/, ' '));
    if ('why' in parts) return parts;
    const result = assemble(parts, text);
    known.set(absolute, { text, result });
    return result;
  } catch (error) {
    return { why: `its compiler refuses it: ${(error as Error).message.split('\n')[0]}`, isRefused: true };
  }
}

/** Vue reads a handler with a semicolon as statements, and a `function` without a name is none. */
export function refusesSemicolon({ use, start }: MarkupExpression, text: string): boolean {
  return use === 'handler' && /^\s*(async\s+)?function\b/.test(text.slice(start));
}

function isPath(node: Node): boolean {
  return node.type === 'Identifier' || (node.type === 'MemberExpression' && !node.computed && isPath(node.object));
}

/** A bare name and a constant hold nothing to get wrong. Compilers also treat both specially, so a probe would change them. */
function hasLogic(node: Node): boolean {
  const all = nodesIn(node);
  const keys = new Set<Node>(
    all.flatMap((each) => (each.type === 'Property' && !each.computed && !each.shorthand ? each.key : [])),
  );
  return !isPath(node) && all.some((each) => each.type === 'Identifier' && !keys.has(each));
}

interface ParsedExpression {
  expression: MarkupExpression;
  program: Program;
  /** Where the program's first character stands in the file. */
  offset: number;
  isOne: boolean;
}

/** A handler may be several statements. */
function parseExpression(expression: MarkupExpression, text: string, lang: string): ParsedExpression {
  const code = text.slice(expression.start, expression.end);
  const asOne = parse(`markup.${lang}`, `(${code});export {}`);
  const isOne = asOne.errors.length === 0;
  return isOne || expression.use !== 'handler'
    ? { expression, isOne, program: asOne.program, offset: expression.start - 1 }
    : { expression, isOne, program: parse(`markup.${lang}`, code).program, offset: expression.start };
}

function withLogic({ expression, program, offset, isOne }: ParsedExpression): MarkupExpression[] {
  if (!isOne && expression.use !== 'handler') return [];
  return program.body.flatMap((statement) => {
    if (statement.type !== 'ExpressionStatement') return [];
    const { start, end } = statement.expression;
    if (expression.use !== 'condition' && !hasLogic(statement.expression)) return [];
    return isOne ? expression : { ...expression, start: offset + start, end: offset + end };
  });
}

function literalsIn({ program, offset }: ParsedExpression): Span[] {
  return nodesIn(program)
    .filter(({ type }) => type === 'Literal' || type === 'TemplateElement')
    .map(({ start, end }) => ({ start: offset + start, end: offset + end }));
}

type Region = Script | MarkupExpression;

/** The tokens that end one region and open the next. A semicolon would become a part of a script's last statement. */
function joint(last: Region | undefined, next: Region | undefined, text: string): string[] {
  const kindOf = (region: Region): string => ('use' in region ? region.use.replace('handler', 'value') : 'script');
  const [from, to] = [last && kindOf(last), next && kindOf(next)];
  if (from === 'value' && to === 'value') return [','];
  const isClosed = last && /[\r\n;][ \t]*$/.test(text.slice(last.start, last.end));
  const closing = { value: [']'], condition: [')'], script: isClosed ? ['{', '}'] : [';'] }[from ?? ''] ?? [];
  const opening = { value: ['['], condition: [';', 'if', '('] }[to ?? ''] ?? [';'];
  return [...closing, ...opening];
}

/** Blanks with the tokens among them. Null when they do not fit, since no line break may move. */
function filled(gap: string, tokens: string[]): string | null {
  let rest = gap.replace(/[^\r\n\u2028\u2029]/g, ' ');
  let done = '';
  for (const token of tokens) {
    const at = rest.indexOf(' '.repeat(token.length));
    if (at < 0) return null;
    done += rest.slice(0, at) + token;
    rest = rest.slice(at + token.length);
  }
  return done + rest;
}

function assemble(parts: ComponentParts, text: string): Component {
  const parsed = parts.expressions.map((each) => parseExpression(each, text, parts.lang));
  const candidates = parsed.flatMap(withLogic);
  const regions: Region[] = [];
  let code = '';
  for (const region of [...parts.scripts, ...candidates].sort((a, b) => a.start - b.start)) {
    const gap = filled(text.slice(code.length, region.start), joint(regions.at(-1), region, text));
    if (gap === null) continue;
    code += gap + text.slice(region.start, region.end);
    regions.push(region);
  }
  code += `${filled(text.slice(code.length), [])}${joint(regions.at(-1), undefined, text).join('')}`;
  // A script may export a snippet. The last export makes it a module, whose names no other file sees.
  code += `${(parts.snippets ?? []).map(({ name }) => `var ${name};`).join('')}export {}`;
  return {
    ...{ ...parts, text, code },
    expressions: regions.filter((region) => 'use' in region),
    literals: [
      ...parsed.flatMap(literalsIn),
      ...parts.attributes.filter(({ name }) => !FORMATTED_ATTRIBUTES.includes(name)),
    ],
    isStatic: parts.scripts.length + parts.expressions.length === 0,
  };
}

/** The edit after which a component renders nothing. */
export function withoutMarkup({
  markup,
  blocks,
  snippets = [],
  text,
}: Component): (Span & { replacement: string }) | null {
  if (!markup) return null;
  const inside = [...blocks, ...snippets].filter(({ start }) => markup.start <= start && start < markup.end);
  return { ...markup, replacement: `<!---->${inside.map(({ start, end }) => text.slice(start, end)).join('')}` };
}
