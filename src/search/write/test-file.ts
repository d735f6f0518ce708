import type { Mutant } from '../../model/mutant.js';
import { oneLine } from '../../model/shorten.js';
import { folderOf } from '../../project/paths.js';
import { SUGGESTED_MARK } from '../../project/secrets.js';
import { plainLine } from '../../report/escape.js';
import type { Api } from '../inputs/api.js';
import { flat, linesOf, quoted, wrap, type Doc } from '../scenario/print.js';
import { exportsUsedBy, fileOfExport, nameOfExport } from '../scenario/scenario.js';
import type { Candidate } from '../worker/job.js';
import { groupOf, importName, titleOf, uniqueNames } from './names.js';
import type { Style } from './style.js';
import { bodyOf, type TestBody } from './test-body.js';

export const HEADER = `${SUGGESTED_MARK} These tests pin what the code does today, right or wrong.`;
const SECOND_LINE = '// Check each expected value before you keep them.';
const MAX_QUOTED = 40;

export interface WrittenTest {
  candidate: Candidate;
  /** With its group, as a report shows it. */
  name: string;
  /** Its first and last line. */
  lines: [number, number];
  call: string;
  /** Equal for tests that do and check the same. */
  body: string;
}

export interface TestFile {
  text: string;
  /** In the order of the file. */
  tests: WrittenTest[];
}

type Edited = Pick<Mutant, 'file' | 'line' | 'span' | 'original' | 'replacement'>;

export interface FileOptions {
  /** Its path in the project. */
  file: string;
  style: Style;
  api: Api;
  mutants: Map<string, Edited>;
}

export function writeTestFile(candidates: Candidate[], { file, style, api, mutants }: FileOptions): TestFile {
  const killsOf = ({ kills }: Candidate): Edited[] =>
    [...kills.keys()].map((id) => mutants.get(id)!).sort((a, b) => a.span.start - b.span.start);
  const ordered = candidates.toSorted(
    (a, b) => (killsOf(a)[0]?.span.start ?? Infinity) - (killsOf(b)[0]?.span.start ?? Infinity) || 0,
  );
  const unique = uniqueNames();
  const imports = new Map(
    [...new Set(ordered.flatMap(({ scenario }) => exportsUsedBy(scenario)))]
      .sort()
      .map((key) => [key, unique(importName(key))]),
  );
  const bodies = new Map(
    ordered.map((candidate) => [
      candidate,
      bodyOf(candidate, { api, style, imports, typed: /\.[cm]?tsx?$/.test(file) }),
    ]),
  );

  const lines = [
    ...(style.environment ? [style.framework.environmentComment!(style.environment)] : []),
    HEADER,
    SECOND_LINE,
    ...toolImports(style, [...bodies.values()]),
    ...sourceImports(style, imports, folderOf(file)),
  ];

  const tests: WrittenTest[] = [];
  for (const group of new Set(ordered.map(({ scenario }) => groupOf(scenario)))) {
    const titles = new Map<string, number>();
    if (style.describes) lines.push('', `${style.suiteFunction}(${quoted(group, style.quote)}, () => {`);
    for (const candidate of ordered.filter(({ scenario }) => groupOf(scenario) === group)) {
      const body = bodies.get(candidate)!;
      const plain = (style.describes ? '' : `${group} `) + titleOf(candidate, api, style);
      if (titles.size > 0 || !style.describes) lines.push('');
      titles.set(plain, (titles.get(plain) ?? 0) + 1);
      const title = titles.get(plain) === 1 ? plain : `${plain}, variant ${titles.get(plain)}`;
      const first = lines.length + 1;
      lines.push(...testLines(style, title, body, killsOf(candidate)));
      tests.push({
        candidate,
        name: style.describes ? `${group} > ${title}` : title,
        lines: [first, lines.length],
        call: body.call,
        body: [...body.setup, body.assertion].map(flat).join('\n'),
      });
    }
    if (style.describes) lines.push(...statement(style, '})', 0));
  }
  return { text: lines.join(style.newline) + style.newline, tests };
}

const statement = ({ semicolons, indent }: Style, doc: Doc, depth: number): string[] =>
  linesOf(wrap('', doc, semicolons ? ';' : ''), indent, depth);

const braces = ({ bracketSpacing }: Style, items: string[]): Doc => ({
  open: '{',
  items,
  close: '}',
  padded: bracketSpacing,
});

function importLines(style: Style, names: Doc, from: string): string[] {
  const module = quoted(from, style.quote);
  return statement(
    style,
    style.isCommonJs ? wrap('const ', names, ` = require(${module})`) : wrap('import ', names, ` from ${module}`),
    0,
  );
}

/** What the tests use of the framework and of assertion libraries. */
function toolImports(style: Style, bodies: TestBody[]): string[] {
  const { describes, suiteFunction, testFunction, assertions, globals, framework } = style;
  const { module, mockObject } = framework;
  const asserts = (name: string): boolean =>
    bodies.some(({ assertion }) => new RegExp(`^(await )?${name}`).test(flat(assertion)));
  const named: [module: string, name: string, isUsed: boolean][] = [
    [module, suiteFunction, describes && !globals],
    [module, 'expect', assertions === 'expect' && !globals],
    [module, testFunction, !globals],
    [
      mockObject.module,
      mockObject.name,
      bodies.some(({ usesSpy }) => usesSpy) && !(globals && mockObject.module === module),
    ],
    ['chai', 'expect', assertions === 'chai' && asserts('expect')],
  ];
  const used = named.filter(([, , isUsed]) => isUsed);
  return [
    ...(asserts('assert') ? importLines(style, 'assert', 'node:assert/strict') : []),
    ...[...new Set(used.map(([from]) => from))].flatMap((from) =>
      importLines(
        style,
        braces(
          style,
          used.flatMap(([own, name]) => (own === from ? name : [])),
        ),
        from,
      ),
    ),
  ];
}

/** `imports` has the local name of each export, by its key. */
function sourceImports(style: Style, imports: Map<string, string>, folder: string): string[] {
  return [...new Set([...imports.keys()].map(fileOfExport))].flatMap((source) => {
    const own = [...imports]
      .filter(([key]) => fileOfExport(key) === source)
      .map(([key, local]) => ({ name: nameOfExport(key), local }));
    const named = own
      .filter(({ name }) => name !== 'default')
      .map(({ name, local }) => (name === local ? name : `${name}${style.isCommonJs ? ':' : ' as'} ${local}`));
    const main = own.find(({ name }) => name === 'default')?.local;
    const together = named.length === 0 ? main! : wrap(main ? `${main}, ` : '', braces(style, named));
    const statements = style.isCommonJs && main && named.length > 0 ? [main, braces(style, named)] : [together];
    return statements.flatMap((names) => importLines(style, names, style.specifierOf(folder, source)));
  });
}

function testLines(style: Style, title: string, { setup, assertion, isAsync }: TestBody, kills: Edited[]): string[] {
  const depth = style.describes ? 1 : 0;
  const margin = style.indent.repeat(depth);
  return [
    ...commentOn(kills).map((line) => `${margin}// ${line}`),
    `${margin}${style.testFunction}(${quoted(title, style.quote)}, ${isAsync ? 'async ' : ''}() => {`,
    ...setup.flatMap((doc) => statement(style, doc, depth + 1)),
    ...(setup.length > 0 ? [''] : []),
    ...statement(style, assertion, depth + 1),
    ...statement(style, '})', depth),
  ];
}

/** Names the shortest of the edits that the test catches. */
function commentOn(kills: Edited[]): string[] {
  const length = ({ original, replacement }: Edited): number =>
    original.length + replacement.length + (replacement.includes('Stryker') ? 100 : 0);
  const [shortest] = kills.toSorted((a, b) => length(a) - length(b));
  if (!shortest)
    return ['Catches no survivor. It shows that the empty results expected here are not all that it returns.'];
  const { file, line, original, replacement } = shortest;
  // Both are cut, so a long common start would hide the edit.
  const firstChange = original.split('').findIndex((unit, index) => unit !== replacement[index]);
  const shared = firstChange < 0 ? original.length : firstChange;
  const from = shared > MAX_QUOTED / 2 ? shared - MAX_QUOTED / 4 : 0;
  const code = (text: string): string =>
    `\`${from > 0 ? '…' : ''}${plainLine(oneLine(text.slice(from), MAX_QUOTED))}\``;
  const change = /^[;{}\s]*$/.test(replacement)
    ? `${code(original)} removed`
    : replacement.includes('Stryker was here')
      ? `${code(original)} no longer being empty`
      : `${code(original)} changed to ${code(replacement)}`;
  const more = kills.length > 1 ? `, and ${kills.length - 1} more` : '';
  return [`Catches ${change} (${plainLine(file.slice(file.lastIndexOf('/') + 1))}:${line})${more}.`];
}
