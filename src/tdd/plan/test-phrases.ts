import type { Layer } from '../../model/test-facts.js';
import { anyOf } from '../words.js';
import { PREPOSITIONS, TEST_COMMAND, TEST_COMPOUNDS, TEST_NOUNS } from './vocabulary.js';

/** What the words of a clause say about a test: where it stands, whether it fails, how much of the suite it is. */

const FAILING = anyOf('failing|red|fallid[ao]s?');
const FAILS_AFTER_NOUN =
  /^(?!for |of |para |del )(?:\w+ ){0,3}(?:(?:that|which|que) (?:(?:\w+ly|should|must|will|still|now|first) ){0,2}(?:fails?|is red|fall[ae]n?)|fallid[ao]s?|en rojo|roj[ao]s?)\b/;
const FAILS_AT_END = anyOf(
  '(?:it|they|which|test|tests) (?:\\w+ ){0,3}(?:fail|fails|failing|red)(?: (?:first|initially|today|now|for now|for the \\w+ reason))?$',
  '(?:that|which) (?:(?:currently|initially|should|must|will) fails?|fails? (?:first|today|for now|until|without|against))',
  '(?:expect\\w*|, |initially |currently )(?: \\w+){0,3} ?(?:fail|fails|failing|failure|red)$|that fails?$|(?:que|debe) fall(?:[ae]n?|ar)$',
);
const DESCRIBES_TEST =
  /^(?:(?:cover|assert|check|verify|prov|show|exercis|expect|reproduc|confirm|call|us|hitt)ing|the|an?|,)$/;
const WHOLE = anyOf(
  'suites?|full|whole|entire|complete|all|every|everything|todas?|todos?|completas?|completos?|bateria',
);
const NARROWED = anyOf(
  'only|just|single|one(?! more| last| final)|new|that test|this test|these|those|testfile|solo|solamente|(?<!de )nuev[oa]s?',
);
const BESIDE_THE_OBJECT =
  / (?:instead of|rather than|not|without|skipping|to|including|with|against|for|en vez de|en lugar de|no|sin|para) .*/;
const LAYER_WORDS: [Layer, RegExp][] = [
  ['unit', anyOf('unit|unitari[ao]s?')],
  ['integration', anyOf('integration|integracion')],
  ['e2e', anyOf('e2e|playwright|cypress')],
];

function isTestNoun(words: string[], at: number): boolean {
  const isSpanishAdjective = words[at] === 'prueba' && words[at - 1] === 'de' && words[at - 2] !== 'caso';
  return TEST_NOUNS.has(words[at]!) && !TEST_COMPOUNDS.has(words[at + 1] ?? '') && !isSpanishAdjective;
}

export function mentionsTest(words: string[]): boolean {
  return words.some((_, at) => isTestNoun(words, at)) || TEST_COMMAND.test(words.join(' '));
}

export function objectOf(words: string[]): string[] {
  const end = words.findIndex((word) => PREPOSITIONS.has(word));
  return end < 0 ? words : words.slice(0, end);
}

/** Where the test stands in "a failing unit test for …", or -1 when the verb's object is something else. */
export function testObjectAt(words: string[]): number {
  const text = words.join(' ');
  const object = objectOf(words);
  const reach = /^(?:\w+ )?failing (?:(?!the |an? |for )\w+ ){1,4}tests?\b/.test(text) ? words : object;
  const at = reach.findIndex((_, index) => isTestNoun(words, index));
  // "The speed test results page" is a page, but "a test covering checkout page" is a test.
  const namesOtherThing =
    object.length === at + 3 && TEST_COMPOUNDS.has(object.at(-1)!) && !DESCRIBES_TEST.test(object[at + 1]!);
  if (namesOtherThing && !FAILING.test(object.join(' '))) return -1;
  if (at >= 0)
    return /\b(?:api|openapi|design|product|technical|functional) specs?$/.test(words.slice(0, at + 1).join(' '))
      ? -1
      : at;
  const addsCase = /\b(?:cases?|examples?|scenarios?|expectations?|coverage|checks?|casos?)\b/.test(object.join(' '));
  const toTests = /\b(?:to|in|a|en|al) (?:\w+ ){0,3}(?:tests?|specs?|suite|testfile|pruebas?)\b/.test(text);
  return addsCase && (toTests || FAILING.test(object.join(' '))) ? object.length - 1 : -1;
}

/** Where the test stands in "reproduce the bug with a failing test", or -1. */
export function testMeansAt(words: string[]): number {
  const before = (at: number) => `${words.slice(Math.max(0, at - 6), at).join(' ')} `;
  return words.findIndex(
    (_, at) => isTestNoun(words, at) && /\b(?:with|in|as|by \w+ing|con|escribiendo) (?:\w+ ){0,4}$/.test(before(at)),
  );
}

/** "A failing test" is one; "a test for failing payments" is not. */
export function isCalledFailing(words: string[], nounAt: number): boolean {
  const after = words.slice(nounAt + 1).join(' ');
  return FAILING.test(words.slice(0, nounAt + 1).join(' ')) || FAILS_AFTER_NOUN.test(after) || FAILS_AT_END.test(after);
}

export function extentOfRun(words: string[]): { wholeSuite: boolean; layers: Layer[] } {
  const text = words.join(' ').replace(BESIDE_THE_OBJECT, '');
  const layers = LAYER_WORDS.filter(([, pattern]) => pattern.test(text)).map(([layer]) => layer);
  const namesLayer = layers.length > 0 && /\b(?:tests|specs|pruebas)\b(?! (?:for|of|in)\b)/.test(words.join(' '));
  const isOneTest = /^(?:the|this|that|a) (?:\w+ )*test(?: again)?$/.test(text);
  return {
    wholeSuite: (WHOLE.test(text) || namesLayer || TEST_COMMAND.test(text)) && !NARROWED.test(text) && !isOneTest,
    layers,
  };
}

/** What a step expects of the tests. */
export type Expectation = 'fail' | 'pass' | null;

const FAILS = anyOf('fail|fails|failing|failed|failures?|red|fall(?:a|an|e|en|ar|o|ando)|rojo|roja');
const PASSES = anyOf(
  'pass|passes|passing|passed|green|succeeds?|succeeded|success|successful(?:ly)?|pas(?:a|an|e|en|ar|ando)|verdes?',
);
const FAILS_NO_MORE = anyOf(
  '(?:no longer|not|never|stops?|nothing|none|no|zero|0|without|sin|ninguna?|nada|deja de)(?: \\w+){0,2} (?:fail\\w*|fall[aeo]\\w*|red|breaks?|broke|regress\\w*)',
  'failures? (?:\\w+ )?(?:gone|disappears?|disappeared|goes away)',
  '(?:red|rojo|failing) (?:to|a) (?:green|verde|passing)',
);
const DOES_NOT_PASS = anyOf('(?:not|no|cannot|never)(?: yet)? (?:pass|passing|green|pasan?|pasen?)');
const LAST_CHECK = /^.*\b(?:confirm|verify|check|ensure|see|watch|expect|should|must|until)\w* (?!$)/;
const REASON = / (?:because|since|when|if|for the|with(?! (?:no|zero|0) )|porque|cuando) .*/;

/** The expectation that some words state. A reason ("because no guard exists") is not part of it. */
export function expectationOf(text: string): Expectation {
  const claim = text.replace(REASON, '').replace(LAST_CHECK, '');
  if (FAILS_NO_MORE.test(claim)) return 'pass';
  if (DOES_NOT_PASS.test(claim)) return 'fail';
  const failure = FAILS.exec(claim);
  const passes = PASSES.test(claim);
  // "The new test fails while the others pass" is a failure; "the failing test passes" is not.
  const onlyNamesTest =
    passes && /^(?:failed|failure|failing|red) (?:\w+ )?(?:tests?|specs?|cases?)\b/.test(claim.slice(failure?.index));
  if (failure && !onlyNamesTest) return 'fail';
  return passes ? 'pass' : null;
}

/** "Run the test for the red badge" expects nothing; "run it to see red" does. */
export function expectationOfRun(text: string): Expectation {
  const expectation =
    /(?:\b(?:to|until|expect\w*|which|should|must|with (?=no|zero)|para|hasta|esperando|debe)\b|,).*/.exec(text)?.[0];
  const stated = expectation ? expectationOf(expectation) : null;
  if (stated) return stated;
  if (/\b(?:failing|red) (?:(?:unit|integration|e2e) )?(?:tests?|specs?)\b|\b(?:red|rojo)$/.test(text)) return 'fail';
  return /\b(?:green|verde)$/.test(text) ? 'pass' : null;
}
