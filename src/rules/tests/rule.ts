import { DEFAULT_FRAMEWORK, type Advice } from '../../frameworks/conventions.js';
import type { Finding, RuleExample, RuleInfo } from '../../model/finding.js';
import type { Check } from '../../model/test-facts.js';
import type { Cause, JudgedFile, JudgedTest } from './effectiveness.js';

/** A finding, less what its rule and file supply. */
export type Spot = Omit<Finding, 'rule' | 'file'>;

/** The calls that a fix may name, as the project's test framework spells them. */
export type { Advice };

export interface TestRule extends RuleInfo {
  find(file: JudgedFile, advice: Advice): Spot[];
}

type FindSpots = (file: JudgedFile) => Spot[];

type Words = Pick<Spot, 'description' | 'fix' | 'advisory'> & { line?: number };

export function about(test: JudgedTest, words: Words): Spot {
  return { ...words, line: words.line ?? test.line, anchor: test.id, testId: test.id };
}

/** At most one finding for each test of the given kinds. */
export function eachTest(
  kinds: JudgedTest['kind'][],
  describe: (test: JudgedTest, file: JudgedFile) => Words | undefined,
): FindSpots {
  return (file) =>
    file.tests.flatMap((test) => {
      const words = kinds.includes(test.kind) ? describe(test, file) : undefined;
      return words ? [about(test, words)] : [];
    });
}

/** One finding for each test that is ineffective for one of these causes. */
export function eachFault(causes: Cause[], describe: (check: Check, test: JudgedTest) => Words): FindSpots {
  return eachTest(['weak', 'hollow'], (test) => {
    const check = test.fault && causes.includes(test.fault.cause) ? test.fault.check : undefined;
    return check && { line: check.line, ...describe(check, test) };
  });
}

/** The same for each such check of a test that has other checks or a worse fault; these cost nothing. */
export function eachOtherCheck(select: (test: JudgedTest) => Check[], describe: (check: Check) => Words): FindSpots {
  return (file) =>
    file.tests.flatMap((test) => {
      const checks = test.kind === 'skipped' ? [] : select(test).filter((check) => check !== test.fault?.check);
      const [first] = checks;
      if (!first) return [];
      const words = describe(first);
      const others =
        checks.length > 1
          ? ` The same goes for line${checks.length > 2 ? 's' : ''} ${checks
              .slice(1)
              .map((check) => check.line)
              .join(', ')}.`
          : '';
      return [
        {
          ...about(test, { ...words, line: first.line, description: words.description + others, advisory: true }),
          anchor: `${test.id} beside others`,
        },
      ];
    });
}

export const RUNNING: JudgedTest['kind'][] = ['effective', 'weak', 'hollow', 'unproven'];

/** Code inside a sentence. */
export function code(text: string): string {
  return text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``;
}

const FRAMEWORK_NAMES = [
  'afterEach',
  'beforeEach',
  'describe',
  'expect',
  'it',
  ...DEFAULT_FRAMEWORK.mockObjects.slice(0, 1),
];

/** Puts the imports that they need above an example's two test files. */
export function example(subject: string, before: string, after: string): RuleExample {
  const exported = [...subject.matchAll(/^export (?:async )?\w+ (\w+)/gm)].map((match) => match[1]!);
  const withImports = (body: string): string => {
    const importOf = (names: string[], from: string): string => {
      const used = names.filter((name) => new RegExp(`(?<![\\w.'])${name}[.(,)]`).test(body));
      return used.length > 0 ? `import { ${used.join(', ')} } from '${from}';\n` : '';
    };
    return `${importOf(FRAMEWORK_NAMES, DEFAULT_FRAMEWORK.modules[0]!)}${importOf(exported, './subject')}\n${body.trim()}\n`;
  };
  return { subject: `${subject.trim()}\n`, before: withImports(before), after: withImports(after) };
}
