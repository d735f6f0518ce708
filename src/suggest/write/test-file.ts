import type { Mutant } from '../../model/mutant.js';
import { oneLine } from '../../model/shorten.js';
import { folderOf } from '../../project/paths.js';
import { SUGGESTED_MARK } from '../../project/secrets.js';
import { plainLine } from '../../report/escape.js';
import type { Api } from '../inputs/api.js';
import { flat, linesOf, quoted, wrap, type Doc } from '../scenario/print.js';
import { exportsUsedBy, fileOfExport, nameOfExport } from '../scenario/scenario.js';
import type { Finding } from '../worker/job.js';
import { groupOf, importName, nameDealer, titleOf } from './names.js';
import type { Style } from './style.js';
import { bodyOf } from './test-body.js';

export const HEADER = `${SUGGESTED_MARK} These tests pin what the code does today, right or wrong.`;
const SECOND_LINE = '// Check each expected value before you keep them.';
const MAX_QUOTED = 40;

export interface WrittenTest {
  finding: Finding;
  /** With its group, as Vitest shows it. */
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

export interface FileOptions {
  /** Its path in the project. */
  file: string;
  style: Style;
  api: Api;
  mutants: Map<string, Mutant>;
}

export function writeTestFile(findings: Finding[], { file, style, api, mutants }: FileOptions): TestFile {
  const killsOf = ({ kills }: Finding): Mutant[] =>
    [...kills.keys()].map((id) => mutants.get(id)!).sort((a, b) => a.span.start - b.span.start);
  const ordered = findings.toSorted(
    (a, b) => (killsOf(a)[0]?.span.start ?? Infinity) - (killsOf(b)[0]?.span.start ?? Infinity) || 0,
  );
  const deal = nameDealer();
  const imports = new Map(
    [...new Set(ordered.flatMap(({ scenario }) => exportsUsedBy(scenario)))]
      .sort()
      .map((key) => [key, deal(importName(key))]),
  );
  const bodies = new Map(
    ordered.map((finding) => [finding, bodyOf(finding, { api, style, imports, typed: /\.[cm]?tsx?$/.test(file) })]),
  );
  const end = style.semicolons ? ';' : '';
  const text = (words: string): string => quoted(words, style.quote);
  const statement = (doc: Doc, depth: number): string[] => linesOf(wrap('', doc, end), style.indent, depth);
  const importLines = (names: Doc, from: string): string[] =>
    statement(wrap('import ', names, ` from ${text(from)}`), 0);
  const braces = (items: string[]): Exclude<Doc, string> => ({
    open: '{',
    items,
    close: '}',
    padded: style.bracketSpacing,
  });

  const lines = [...(style.environment ? [`// @vitest-environment ${style.environment}`] : []), HEADER, SECOND_LINE];
  const helpers = [
    style.describes && 'describe',
    'expect',
    style.testFunction,
    [...bodies.values()].some(({ usesSpy }) => usesSpy) && 'vi',
  ];
  if (!style.globals) lines.push(...importLines(braces(helpers.filter((name) => name !== false)), 'vitest'));
  for (const source of new Set([...imports.keys()].map(fileOfExport))) {
    const own = [...imports]
      .filter(([key]) => fileOfExport(key) === source)
      .map(([key, local]) => ({ name: nameOfExport(key), local }));
    const named = own
      .filter(({ name }) => name !== 'default')
      .map(({ name, local }) => (name === local ? name : `${name} as ${local}`));
    const main = own.find(({ name }) => name === 'default')?.local;
    lines.push(
      ...importLines(
        named.length === 0 ? main! : wrap(main ? `${main}, ` : '', braces(named)),
        style.specifierOf(folderOf(file), source),
      ),
    );
  }

  const tests: WrittenTest[] = [];
  const depth = style.describes ? 1 : 0;
  const margin = style.indent.repeat(depth);
  for (const group of new Set(ordered.map(({ scenario }) => groupOf(scenario)))) {
    const titles = new Map<string, number>();
    if (style.describes) lines.push('', `describe(${text(group)}, () => {`);
    for (const finding of ordered.filter(({ scenario }) => groupOf(scenario) === group)) {
      const { setup, assertion, isAsync, call } = bodies.get(finding)!;
      const plain = (style.describes ? '' : `${group} `) + titleOf(finding, api, style);
      if (titles.size > 0 || !style.describes) lines.push('');
      titles.set(plain, (titles.get(plain) ?? 0) + 1);
      const title = titles.get(plain) === 1 ? plain : `${plain}, variant ${titles.get(plain)}`;
      const first = lines.length + 1;
      lines.push(...commentOn(killsOf(finding)).map((line) => `${margin}// ${line}`));
      lines.push(`${margin}${style.testFunction}(${text(title)}, ${isAsync ? 'async ' : ''}() => {`);
      lines.push(
        ...setup.flatMap((doc) => statement(doc, depth + 1)),
        ...(setup.length > 0 ? [''] : []),
        ...statement(assertion, depth + 1),
        `${margin}})${end}`,
      );
      tests.push({
        finding,
        name: style.describes ? `${group} > ${title}` : title,
        lines: [first, lines.length],
        call,
        body: [...setup, assertion].map(flat).join('\n'),
      });
    }
    if (style.describes) lines.push(`})${end}`);
  }
  return { text: lines.join(style.newline) + style.newline, tests };
}

/** Names the shortest of the edits that the test catches. */
function commentOn(kills: Mutant[]): string[] {
  const length = ({ original, replacement }: Mutant): number =>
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
    : `${code(original)} changed to ${code(replacement)}`;
  const more = kills.length > 1 ? `, and ${kills.length - 1} more` : '';
  return [`Catches ${change} (${plainLine(file.slice(file.lastIndexOf('/') + 1))}:${line})${more}.`];
}
