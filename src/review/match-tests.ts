// Finds the test as written behind a test that ran.
import type { FactsOf } from '../independence/describe-findings.js';
import type { TestFacts, TestFileFacts } from '../model/test-facts.js';
import type { TestResult } from '../runner/trial.js';

/** What a table or a template fills in. */
const FILLED_IN = /\$\{[^}]*\}|\$[\w.#]+|%[\w#$]/;

export function matchTests(testFiles: TestFileFacts[]): FactsOf {
  const testsOf = new Map(testFiles.map(({ file, tests }) => [file, tests]));
  const shared = testFiles.filter(({ usedBy }) => usedBy);
  const hasTrueLines = new WeakMap<TestResult[], boolean>();
  return ({ file, result: { tests } }, index) => {
    const ran = tests[index];
    if (!ran) return undefined;
    const written = testsOf.get(file.file) ?? [];
    if (!hasTrueLines.has(tests))
      hasTrueLines.set(tests, tests.length < 2 || !tests.some((each) => isMisplaced(each, written)));
    const own = hasTrueLines.get(tests) ? byLine(ran, written) : byTitles(ran, tests, written);
    if (own && (spelling(ran, [own]).length > 0 || (isAround(own, ran) && own.titleIsComputed))) return own;
    const imported = shared.filter(({ usedBy }) => usedBy!.includes(file.file));
    const mayBeWrapped = testFiles.some(
      (each) => each.hasWrappers && (each.file === file.file || imported.includes(each)),
    );
    return (
      byLastTitles(
        ran,
        imported.flatMap((each) => each.tests),
        !own && !mayBeWrapped,
      ) ?? own
    );
  };
}

/** A test that a helper declares may lie in any suites of its caller. Titles as they are written go before those filled in. */
function byLastTitles(ran: TestResult, written: TestFacts[], takesAny: boolean): TestFacts | undefined {
  const titlesOf = ({ describePath, title }: TestFacts): string[] => [...describePath, title];
  const endsWith = (titles: string[]): boolean =>
    titles.every((title, at) => fits(title, ran.path.at(at - titles.length)));
  const hasWords = (title: string): boolean => FILLED_IN.test(title) && /\w/.test(title.split(FILLED_IN).join(''));
  const named = written.filter(({ title }) => title === ran.path.at(-1));
  const filled = written.filter(
    ({ title, titleIsComputed }) => titleIsComputed && hasWords(title) && endsWith([title]),
  );
  const unknown = written.filter(({ title, titleIsComputed }) => takesAny && titleIsComputed && !hasWords(title));
  const candidates = [named, filled, unknown].find(({ length }) => length > 0) ?? [];
  const fitting = candidates.length > 1 ? candidates.filter((test) => endsWith(titlesOf(test))) : candidates;
  return fitting.length === 1 ? fitting[0] : undefined;
}

const fits = (written: string, title: string | undefined): boolean =>
  written.split(FILLED_IN).every((part) => title?.includes(part));

const isAround = ({ line, endLine }: TestFacts, ran: TestResult): boolean => line <= ran.line && ran.line <= endLine;
const isSamePath = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((title, at) => title === b[at]);
const spelling = (ran: TestResult, written: TestFacts[]): TestFacts[] =>
  written.filter(
    ({ title, describePath }) => title === ran.path.at(-1) && isSamePath([...describePath, title], ran.path),
  );

/** Without a source map, the lines are those of the compiled code. */
function isMisplaced(ran: TestResult, written: TestFacts[]): boolean {
  const [own, other] = spelling(ran, written);
  const around = written.find((test) => isAround(test, ran));
  return ran.line > 0 && own !== undefined && !other && !isAround(own, ran) && !around?.titleIsComputed;
}

/** The innermost test around its line, by title where several share it. */
function byLine(ran: TestResult, written: TestFacts[]): TestFacts | undefined {
  const around = written.filter((test) => isAround(test, ran)).toReversed();
  const titled = ({ title }: { title: string }): boolean => title === ran.path.at(-1);
  // Without a line, or with that of a helper which declares tests, only a title that is unique can tell.
  const byTitle = around.length === 0 ? written.filter(titled) : [];
  return around.find(titled) ?? around[0] ?? (byTitle.length === 1 ? byTitle[0] : undefined);
}

/** Namesakes go by their order. A title that is filled in has to fit one test alone. */
function byTitles(ran: TestResult, all: TestResult[], written: TestFacts[]): TestFacts | undefined {
  const spelt = spelling(ran, written);
  const namesakes = all.filter(({ path }) => isSamePath(path, ran.path));
  if (spelt.length === namesakes.length) return spelt[namesakes.indexOf(ran)];
  const fitting =
    spelt.length > 0
      ? spelt
      : written.filter(({ describePath, title }) =>
          [...describePath, title].every((each, at) => fits(each, ran.path[at])),
        );
  return fitting.length === 1 ? fitting[0] : undefined;
}
