import { anyOf } from '../words.js';

/** What a step expects of the tests. */
export type Outcome = 'fail' | 'pass' | null;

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

/** The outcome that some words state. A reason ("because no guard exists") is not part of it. */
export function outcomeOf(text: string): Outcome {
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
export function outcomeOfRun(text: string): Outcome {
  const expectation =
    /(?:\b(?:to|until|expect\w*|which|should|must|with (?=no|zero)|para|hasta|esperando|debe)\b|,).*/.exec(text)?.[0];
  const stated = expectation ? outcomeOf(expectation) : null;
  if (stated) return stated;
  if (/\b(?:failing|red) (?:(?:unit|integration|e2e) )?(?:tests?|specs?)\b|\b(?:red|rojo)$/.test(text)) return 'fail';
  return /\b(?:green|verde)$/.test(text) ? 'pass' : null;
}
