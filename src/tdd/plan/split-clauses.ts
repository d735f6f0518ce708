import { fold, wordSet } from '../words.js';
import type { Outcome } from './outcome.js';
import { DETERMINERS, FILLERS, VERBS, type Verb } from './vocabulary.js';

/** One instruction of a step: "run it", "confirm it fails". */
export interface Clause {
  verb: Verb | null;
  /** The words after the verb, or all of them without one. */
  words: string[];
  /** What its step's label, "RED:" or "GREEN:", expects of the tests. */
  label: Outcome;
}

const STRONG_BREAKS = wordSet('. then luego despues');
const WEAK_BREAKS = wordSet(', and y e but pero');
const SUBORDINATORS = wordSet('that which where when to que donde cuando');
const NEGATIONS = wordSet('not never no without sin nunca');
const OUTCOME_SUBJECTS = wordSet('it they everything all todo debe deben');

const REWRITES: [RegExp, string][] = [
  [/^(?:(?:step|paso) )?[-*\d.):\s]+(?:\[[ x]\] )?/, ''],
  [/(?<![\w./\\-])[\w./\\-]{0,200}[._-](?:test|spec|cy)\.[a-z]{1,4}\b/g, ' testfile '],
  [/\b(?:npm|pnpm|yarn|bun|go|cargo|dotnet|mvn)(?: run)? test\b:?/g, ' vitest '],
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
  if (OUTCOME_SUBJECTS.has(first) || (NEGATIONS.has(first) && VERBS.has(second))) return true;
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
export function splitClauses(step: string): Clause[] {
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
