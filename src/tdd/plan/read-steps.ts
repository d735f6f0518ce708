import type { Layer } from '../../model/test-facts.js';
import { anyOf } from '../words.js';
import { outcomeOf, outcomeOfRun, type Outcome } from './outcome.js';
import { splitClauses, type Clause } from './split-clauses.js';
import { extentOfRun, isCalledFailing, mentionsTest, objectOf, testMeansAt, testObjectAt } from './test-phrases.js';
import { NOT_CODE, PROCESS_WORDS, TEST_COMMAND, TEST_SUPPORT, type VerbKind } from './vocabulary.js';

/** `unclear` is probably code, with a verb that does not prove it; `tidy` changes code but not behaviour; `chore` touches no production code. */
type Meaning =
  | { kind: 'write-test'; outcome: Outcome }
  | { kind: 'run-test'; outcome: Outcome; wholeSuite: boolean; layers: Layer[] }
  | { kind: 'implement' | 'unclear' | 'tidy' | 'chore' | 'run-other' };

export type Act = Meaning & { step: number };

/** `previous` is the clause before, in the same step: it tells what "it" is. */
type Reader = (clause: Clause, previous: Meaning | undefined) => Meaning;

const CHORE = { kind: 'chore' } as const;
const IMPLEMENT = { kind: 'implement' } as const;
const PRONOUN = /^(?:it|them|this|that|these|those|both|again|everything|all|de nuevo|otra vez|todo|to|para)\b|^$/;
const TEST_PRONOUNS =
  'it|they|them|everything|all|fails?|falla?n?|pasan?|pass(?:es)?|todo|ahora|ya|estan?|deben?|should|must';
const BARE_OUTCOME = '(?:\\w+ )?(?:red|green|failures?|fallo)(?: run| result| bar)?$|failure (?:message|is|reason)';
const ABOUT_TESTS = new RegExp(`^(?:(?:that|que|the|for|a|an|el) )*(?:${TEST_PRONOUNS}|${BARE_OUTCOME})\\b`);
const STATES_RESULT = anyOf(
  'pass|passes|passing|green|pasan?|verde',
  '(?:should|must|is|are|it|they|debe) (?:\\w+ )?(?:fail\\w*|red|fallar)|^(?:\\w+ ){0,3}(?:fails?|red|falla)$',
);

const verbIs = ({ verb }: Clause, ...bases: string[]): boolean => bases.includes(verb?.base ?? '');

function writeTest({ words, label }: Clause, nounAt: number): Meaning {
  return { kind: 'write-test', outcome: label === 'fail' || isCalledFailing(words, nounAt) ? 'fail' : null };
}

/** "Reproduce the bug with a failing test" writes one. */
function testAsMeans(clause: Clause): Meaning | null {
  const at = testMeansAt(clause.words);
  return at >= 0 ? writeTest(clause, at) : null;
}

function runTest({ words, label }: Clause, outcome: Outcome): Meaning {
  return { kind: 'run-test', outcome: outcome ?? label, ...extentOfRun(words) };
}

function work(clause: Clause, kind: 'implement' | 'unclear' | 'tidy'): Meaning {
  if (verbIs(clause, 'implement', 'implementar') || getsToGreen(clause)) return IMPLEMENT;
  const object = objectOf(clause.words);
  const isDocument =
    NOT_CODE.test(object.at(-1) ?? '') || /\bpull request|\bacceptance criteria/.test(object.join(' '));
  return isDocument || TEST_SUPPORT.test(object.join(' ')) ? CHORE : { kind };
}

/** "Make the failing test pass" names a test and means code. */
function getsToGreen(clause: Clause): boolean {
  return (
    verbIs(clause, 'make', 'hacer', 'get', 'turn', 'pass') &&
    /\b(?:pass|passing|green|pas[ae]n?)\b/.test(clause.words.join(' '))
  );
}

const readAuthoring: Reader = (clause) => {
  const at = testObjectAt(clause.words);
  return at >= 0 && !getsToGreen(clause) ? writeTest(clause, at) : work(clause, 'implement');
};

const readRun: Reader = (clause, previous) => {
  const text = clause.words.join(' ');
  const outcome = outcomeOfRun(text);
  if (mentionsTest(clause.words) || /^(?:the |la )?(?:\w+ )?(?:e2e|integration|unit)\b/.test(text))
    return runTest(clause, outcome);
  // "Create the migration and run it" runs no test.
  if (PRONOUN.test(text)) return previous?.kind === 'implement' && outcome === null ? CHORE : runTest(clause, outcome);
  return /\b(?:migrations?|migracion(?:es)?|seeds?|generator|codegen|terraform|deploy\w*)\b/.test(text)
    ? IMPLEMENT
    : { kind: 'run-other' };
};

const readConfirmation: Reader = (clause, previous) => {
  const text = clause.words.join(' ');
  const outcome = outcomeOf(text);
  const aboutTests =
    mentionsTest(clause.words) ||
    previous?.kind === 'run-test' ||
    (previous?.kind !== 'run-other' && ABOUT_TESTS.test(text));
  if (outcome !== null && aboutTests) return runTest(clause, outcome);
  // "Show a banner" and "validate the input" are things that code does.
  const isInCode =
    verbIs(clause, 'check', 'verify') &&
    /\bin the (?:\w+ )?(?:handler|controller|service|component|route|middleware|model)\b/.test(text);
  return (verbIs(clause, 'show', 'validate', 'validar') || isInCode) && !aboutTests ? work(clause, 'implement') : CHORE;
};

const readTesting: Reader = (clause) => {
  const text = clause.words.join(' ');
  if (verbIs(clause, 'retest') || /^(?:again|(?:that )?it (?:now )?pass|(?:\w+ )?(?:pass|passes|green)$)/.test(text))
    return runTest(clause, outcomeOf(text));
  return testAsMeans(clause) ?? (verbIs(clause, 'test', 'probar', 'testear') ? writeTest(clause, -1) : CHORE);
};

const readChore: Reader = (clause) => {
  const { words } = clause;
  if (verbIs(clause, 'commit', 'commitear', 'sketch', 'outline', 'stage', 'design')) {
    const at = testObjectAt(words);
    return at >= 0 && isCalledFailing(words, at) ? writeTest(clause, at) : CHORE;
  }
  if (!verbIs(clause, 'start', 'begin', 'describe', 'empezar', 'comenzar')) return CHORE;
  if (/^(?:by )?(?:implement|cod|build)ing\b/.test(words.join(' '))) return IMPLEMENT;
  return testAsMeans(clause) ?? CHORE;
};

const readEither: Reader = (clause, previous) => {
  const text = clause.words.join(' ');
  const captured = verbIs(clause, 'capture') && testAsMeans(clause);
  if (captured) return captured;
  if (verbIs(clause, 'record', 'capture') && previous?.kind === 'run-test') return readConfirmation(clause, previous);
  return text === '' || PROCESS_WORDS.test(text) || NOT_CODE.test(text) ? CHORE : { kind: 'unclear' };
};

/** No known verb up front: "Failing test for the cap", "Tests are green", "Debounce the input". */
const readPhrase: Reader = (clause, previous) => {
  const text = clause.words.join(' ');
  const result = STATES_RESULT.test(text) ? readConfirmation(clause, previous) : CHORE;
  if (result.kind === 'run-test') return result;
  if (testObjectAt(clause.words) >= 0) return writeTest(clause, testObjectAt(clause.words));
  if (TEST_COMMAND.test(clause.words.slice(0, 2).join(' '))) return runTest(clause, outcomeOf(text));
  if (/^(?:minimal )?implementa[tc]ion\b/.test(text)) return IMPLEMENT;
  // The rest of a sentence, after a colon or a dash, is no new instruction.
  return previous ? CHORE : work(clause, 'unclear');
};

const READERS: Record<VerbKind, Reader> = {
  author: readAuthoring,
  run: readRun,
  confirm: readConfirmation,
  test: readTesting,
  build: (clause) =>
    verbIs(clause, 'fix') && /\bfailing\b/.test(clause.words.join(' ')) ? IMPLEMENT : work(clause, 'implement'),
  tidy: (clause) => work(clause, 'tidy'),
  either: readEither,
  chore: readChore,
};

function readStep(text: string, step: number): Act[] {
  const acts: Act[] = [];
  for (const clause of splitClauses(text)) {
    const previous = acts.at(-1);
    const act = { ...(clause.verb ? READERS[clause.verb.kind] : readPhrase)(clause, previous), step };
    // "Run the suite and confirm it passes" is one run, and "… and the rest still pass" does not undo its failure.
    if (previous?.kind !== 'run-test' || act.kind !== 'run-test' || clause.verb?.kind === 'run') acts.push(act);
    else if (
      previous.outcome !== 'fail' ||
      !/\b(?:others?|rest|existing|still|demas|resto)\b/.test(clause.words.join(' '))
    )
      previous.outcome = act.outcome;
  }
  return acts;
}

/** What the steps of a scenario do, in order. One step may hold several acts. */
export function readSteps(steps: string[]): Act[] {
  return steps.flatMap(readStep);
}
