import { DEFAULT_FRAMEWORK } from '../../frameworks/conventions.js';
import type { Layer } from '../../model/test-facts.js';
import { anyOf, fold, wordSet } from '../words.js';
import {
  expectationOf,
  expectationOfRun,
  extentOfRun,
  isCalledFailing,
  mentionsTest,
  objectOf,
  testMeansAt,
  testObjectAt,
  type Expectation,
} from './test-phrases.js';
import {
  DETERMINERS,
  FILLERS,
  NOT_CODE,
  PROCESS_WORDS,
  TEST_COMMAND,
  TEST_SUPPORT,
  VERBS,
  type Verb,
  type VerbKind,
} from './vocabulary.js';

/** `unclear` is probably code, with a verb that does not prove it; `tidy` changes code but not behaviour; `chore` touches no production code. */
type Meaning =
  | { kind: 'write-test'; expects: Expectation }
  | { kind: 'run-test'; expects: Expectation; wholeSuite: boolean; layers: Layer[] }
  | { kind: 'implement' | 'unclear' | 'tidy' | 'chore' | 'run-other' };

export type Action = Meaning & { step: number };

/** `previous` is the clause before, in the same step: it tells what "it" is. */
type Reader = (clause: Clause, previous: Meaning | undefined) => Meaning;

const CHORE = { kind: 'chore' } as const;
const IMPLEMENT = { kind: 'implement' } as const;
const PRONOUN = /^(?:it|them|this|that|these|those|both|again|everything|all|de nuevo|otra vez|todo|to|para)\b|^$/;
const TEST_PRONOUNS =
  'it|they|them|everything|all|fails?|falla?n?|pasan?|pass(?:es)?|todo|ahora|ya|estan?|deben?|should|must';
const BARE_RESULT = '(?:\\w+ )?(?:red|green|failures?|fallo)(?: run| result| bar)?$|failure (?:message|is|reason)';
const ABOUT_TESTS = new RegExp(`^(?:(?:that|que|the|for|a|an|el) )*(?:${TEST_PRONOUNS}|${BARE_RESULT})\\b`);
const STATES_RESULT = anyOf(
  'pass|passes|passing|green|pasan?|verde',
  '(?:should|must|is|are|it|they|debe) (?:\\w+ )?(?:fail\\w*|red|fallar)|^(?:\\w+ ){0,3}(?:fails?|red|falla)$',
);

const verbIs = ({ verb }: Clause, ...bases: string[]): boolean => bases.includes(verb?.base ?? '');

function writeTest({ words, label }: Clause, nounAt: number): Meaning {
  return { kind: 'write-test', expects: label === 'fail' || isCalledFailing(words, nounAt) ? 'fail' : null };
}

/** "Reproduce the bug with a failing test" writes one. */
function testAsMeans(clause: Clause): Meaning | null {
  const at = testMeansAt(clause.words);
  return at >= 0 ? writeTest(clause, at) : null;
}

function runTest({ words, label }: Clause, expects: Expectation): Meaning {
  return { kind: 'run-test', expects: expects ?? label, ...extentOfRun(words) };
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
  const expects = expectationOfRun(text);
  if (mentionsTest(clause.words) || /^(?:the |la )?(?:\w+ )?(?:e2e|integration|unit)\b/.test(text))
    return runTest(clause, expects);
  // "Create the migration and run it" runs no test.
  if (PRONOUN.test(text)) return previous?.kind === 'implement' && expects === null ? CHORE : runTest(clause, expects);
  return /\b(?:migrations?|migracion(?:es)?|seeds?|generator|codegen|terraform|deploy\w*)\b/.test(text)
    ? IMPLEMENT
    : { kind: 'run-other' };
};

const readConfirmation: Reader = (clause, previous) => {
  const text = clause.words.join(' ');
  const expects = expectationOf(text);
  const aboutTests =
    mentionsTest(clause.words) ||
    previous?.kind === 'run-test' ||
    (previous?.kind !== 'run-other' && ABOUT_TESTS.test(text));
  if (expects !== null && aboutTests) return runTest(clause, expects);
  // "Show a banner" and "validate the input" are things that code does.
  const isInCode =
    verbIs(clause, 'check', 'verify') &&
    /\bin the (?:\w+ )?(?:handler|controller|service|component|route|middleware|model)\b/.test(text);
  return (verbIs(clause, 'show', 'validate', 'validar') || isInCode) && !aboutTests ? work(clause, 'implement') : CHORE;
};

const readTesting: Reader = (clause) => {
  const text = clause.words.join(' ');
  if (verbIs(clause, 'retest') || /^(?:again|(?:that )?it (?:now )?pass|(?:\w+ )?(?:pass|passes|green)$)/.test(text))
    return runTest(clause, expectationOf(text));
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
  if (TEST_COMMAND.test(clause.words.slice(0, 2).join(' '))) return runTest(clause, expectationOf(text));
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

function readStep(text: string, step: number): Action[] {
  const actions: Action[] = [];
  for (const clause of splitClauses(text)) {
    const previous = actions.at(-1);
    const action = { ...(clause.verb ? READERS[clause.verb.kind] : readPhrase)(clause, previous), step };
    // "Run the suite and confirm it passes" is one run, and "… and the rest still pass" does not undo its failure.
    if (previous?.kind !== 'run-test' || action.kind !== 'run-test' || clause.verb?.kind === 'run')
      actions.push(action);
    else if (
      previous.expects !== 'fail' ||
      !/\b(?:others?|rest|existing|still|demas|resto)\b/.test(clause.words.join(' '))
    )
      previous.expects = action.expects;
  }
  return actions;
}

/** What the steps of a scenario do, in order. One step may hold several actions. */
export function readSteps(steps: string[]): Action[] {
  return steps.flatMap(readStep);
}

/** One instruction of a step: "run it", "confirm it fails". */
export interface Clause {
  verb: Verb | null;
  /** The words after the verb, or all of them without one. */
  words: string[];
  /** What its step's label, "RED:" or "GREEN:", expects of the tests. */
  label: Expectation;
}

const STRONG_BREAKS = wordSet('. then luego despues');
const WEAK_BREAKS = wordSet(', and y e but pero');
const SUBORDINATORS = wordSet('that which where when to que donde cuando');
const NEGATIONS = wordSet('not never no without sin nunca');
const RESULT_SUBJECTS = wordSet('it they everything all todo debe deben');

const REWRITES: [RegExp, string][] = [
  [/^(?:(?:step|paso) )?[-*\d.):\s]+(?:\[[ x]\] )?/, ''],
  [/(?<![\w./\\-])[\w./\\-]{0,200}[._-](?:test|spec|cy)\.[a-z]{1,4}\b/g, ' testfile '],
  [/\b(?:npm|pnpm|yarn|bun|go|cargo|dotnet|mvn)(?: run)? test\b:?/g, ` ${DEFAULT_FRAMEWORK.name} `],
  [/\bend.to.end\b|\bextremo a extremo\b/g, 'e2e'],
  [/\ba\/b test/g, 'experiment'],
  [/(?<=\w)-(in|on|to|of|up|at|by|for|with)\b-?/g, '$1'],
  [/\bset ?up\b(?= (?:an?|the) )/g, 'prepare'],
  [/\b(?:remove|eliminate|reduce) (?:the |any )?(?:duplicat\w+|dead code)/g, 'refactor'],
  [/\bthen (?=the (?:full|whole|entire) )/g, 'then run '],
  [/\((failing|red)\)/g, '$1'],
  [/\bwrite (?:down|up)\b/g, 'document'],
  [/\bre-(?=run|execute|test|ran)/g, 're'],
  [/\b(?:make|making|be) (?:sure|certain)\b|\bdouble.check\b/g, 'ensure'],
  [/\bcan't\b/g, 'cannot'],
  [/n't\b/g, ' not'],
  [/\bdo not\b/g, 'not'],
  [/\bred (?:de|local)\b|\bla red\b/g, 'network'],
  // "Before implementing it, write a test" starts with the test.
  [/^(?:before|prior to|antes de) [^,]{1,200},/, ''],
  [/^(.{1,300}?),? (?:after|tras|despues de) (\w+(?:ing|[aei]r) [^,.;]{1,300})/, '$2. $1'],
  [/ (?:before|antes de) (running|ejecutar|correr)\b/g, '. $1'],
  // Quoted words are data: a title, a message, a colour.
  [/"[^"]{0,200}"|“[^”]{0,200}”/g, ' quoted '],
  [/[;:!?]|\.(?= |$)|[→—–]|[-=]>| - |&&/g, ' . '],
  [/[,()]/g, ' , '],
  [/ [&+] /g, ' and '],
];

function withoutFillers(words: string[]): string[] {
  const start = words.findIndex((word) => !FILLERS.has(word));
  return start < 0 ? [] : words.slice(start);
}

/** In "a test for add and remove" the second verb is part of the first clause's object. */
function startsClause(words: string[], current: string[]): boolean {
  const [first = '', second = ''] = withoutFillers(words);
  if (RESULT_SUBJECTS.has(first) || (NEGATIONS.has(first) && VERBS.has(second))) return true;
  const verb = VERBS.get(first);
  if (!verb) return false;
  if (verb.kind === 'run' || verb.kind === 'confirm' || /^(?:implement|commit)/.test(verb.base)) return true;
  if (first !== verb.base && first.endsWith('s')) return false;
  const insideDescription =
    current.some((word) => SUBORDINATORS.has(word)) && VERBS.get(withoutFillers(current)[0] ?? '')?.kind === 'author';
  return (
    /^(?:write|escribir)$/.test(verb.base) ||
    words.some((word) => /^(?:tests?|pruebas?)$/.test(word)) ||
    (DETERMINERS.has(second) && !insideDescription)
  );
}

function splitAt(words: string[], breaks: Set<string>): string[][] {
  const parts: string[][] = [[]];
  for (const word of words) {
    if (breaks.has(word)) parts.push([]);
    else parts.at(-1)!.push(word);
  }
  return parts.filter((part) => part.length > 0);
}

function clausesOfSentence(sentence: string[]): string[][] {
  const clauses: string[][] = [];
  for (const part of splitAt(sentence, WEAK_BREAKS)) {
    const current = clauses.at(-1);
    if (current && !startsClause(part, current)) current.push(',', ...part);
    else {
      // "Write and run a test": both verbs have the one object.
      if (current && withoutFillers(current).length === 1 && VERBS.get(current.at(-1)!)?.kind === 'author')
        current.push(...withoutFillers(part).slice(1));
      clauses.push(part);
    }
  }
  return clauses;
}

/** The instructions of a step, in order. Those it forbids ("do not run it yet") are left out. */
function splitClauses(step: string): Clause[] {
  const folded = fold(step).replace(/[*`]/g, '');
  const prefix = /^[\W\d]{0,12}(red|rojo|green|verde)(?: phase| step)? ?(?:[:\])—–]|- )/.exec(folded);
  const label = prefix && (prefix[1]!.startsWith('r') ? 'fail' : 'pass');
  const text = REWRITES.reduce(
    (rest, [pattern, replacement]) => rest.replace(pattern, replacement),
    folded.slice(prefix?.[0].length).trim(),
  );
  const words = text.match(/[a-z0-9_']+|[.,]/g) ?? [];
  return splitAt(words, STRONG_BREAKS)
    .flatMap(clausesOfSentence)
    .map(withoutFillers)
    .filter(([first, second = '']) => first !== undefined && !(NEGATIONS.has(first) && VERBS.has(second)))
    .map((clause) => {
      const verb = VERBS.get(clause[0]!) ?? null;
      return { verb, words: verb ? clause.slice(1) : clause, label };
    });
}
