import { DEFAULT_FRAMEWORK } from '../../frameworks/conventions.js';
import { anyOf, fold } from '../words.js';

/** `denied` admits that the phase was not met; `missing` is an empty or pending cell; `unclear` says something else. */
export type Claim = 'claimed' | 'denied' | 'not-applicable' | 'missing' | 'unclear';

export interface Triangulation {
  /** The number of cases it claims; null when it gives none. */
  cases: number | null;
  single: boolean;
}

export type SafetyNet = 'ran' | 'new' | 'none' | 'missing';

const opensWith = (...alternatives: string[]): RegExp => new RegExp(`^\\W*(?:${alternatives.join('|')})(?![a-z0-9])`);

const TICK = /^\W{0,6}?(?:[✅✓✔☑🟢]|\[x\]|:white_check_mark:|:heavy_check_mark:)/u;
const TICK_ANYWHERE = /[✅✓✔☑]|:white_check_mark:|:heavy_check_mark:/u;
const CROSS = /^\W{0,6}?(?:[❌✗✘✖⛔🚫🔴]|:x:)/u;
const CAUTION = /^\W{0,6}?(?:⚠|:warning:)/u;
const NOT_APPLICABLE =
  /^\W*(?:n\/a|n\.a|na|not applicable|no aplica|none|ninguno|not needed|no tests? needed)(?![a-z0-9])|^[\s➖—–−-]+$|^➖/u;
const PENDING =
  /^\W*(?:pending|pendiente|todo|tbd|wip|in progress|en curso|not yet$|not recorded|unknown)(?![a-z0-9])|^[\s?⏳⬜☐.…]*$|^\[ ?\]|^⏳/u;

const CODE = '(?:the |its |el |la )?(?:\\w+ )?(?:code|impl\\w*|fix|fact|green|codigo|source|production)';
const WRITTEN = '(?:written|added|wrote|came|escrit[oa]s?|anadid[oa]s?|agregad[oa]s?)';
const TEST = '(?:(?:the|its|any|a|my|el|la|los|las) )?(?:\\w+ )?(?:tests?|testing|specs?|pruebas?)';
const NOT = "(?:never|not|cannot|\\w+n't|didnt|forgot(?: to)?|without|nunca|no se|sin)";
/** No count of failures makes up for these: a test that is written second can still be made to fail. */
const ADMITS_CODE_FIRST = anyOf(
  `${CODE}(?<!\\b(?:against|without|no|old|sin) (?:\\w+ ){0,2}\\w+) (?:(?:was|came|went|got|written|done|in|it|\\w+ed) ){0,3}(?:before|ahead of|prior to|antes (?:del?|que)) (?:writing |adding |i wrote |we wrote )?${TEST}`,
  `(?:wrote|did|built|made|escribi\\w*) ${CODE} (?:first|primero)|(?:coded|fixed|built|implemented) (?:it |this )?(?:first|before ${TEST})`,
  `(?:^|primero |first |wrote )${CODE},? (?:and |y )?(?:then|luego|despues) (?:\\w+ )?${TEST}`,
  `(?:${NOT}|no) (?:\\w+ ){0,2}(?:tdd|test[- ]first|(?:written|tests?) first|escrit[oa]s? (?:primero|antes))`,
);
const ADMITS_MISSED_RED = anyOf(
  `(?:${WRITTEN}|tests?) (?:\\w+ )?(?:after|alongside|together with|despues del?|tras|junto (?:con|al?)) ${CODE}`,
  `${WRITTEN} (?:${TEST} )?(?:afterwards?|later|late|last|second(?! \\w)|at the end|al final|(?:once|when) ${CODE}|despues$|after$|with (?:the )?(?:code|impl\\w*))`,
  'tests?-after|tests? after$|after the fact|post[- ]hoc|a posteriori|retroactively|retrofitted|backfilled',
  `${CODE} (?:came |was |written |was written |ya )?(?:first|primero|already (?:existed|there|in place)|existia)`,
  'already (?:passed|passing|green|implemented)|ya pasaban?|paso a la primera',
  'pass(?:ed|es)? (?:immediately|at once|straight away|right away|from the start|(?:on )?(?:the |its )?first (?:run|try|time))',
  "(?:never|not) (?:\\w+ ){0,2}(?:fail\\w*|red)(?= ?$| first| before|[,.;)])|didn't fail|(?:no|nunca) fallo",
  `${NOT} (?:(?:see|saw|seen|watch|watched|observe|confirm|check|verify|make|get|go|went|be|been|it|them|that|the|a|tests?|to|ver|vio|verlo|verla) ){0,4}(?:fail(?:s|ed|ing)?|red|fallar)`,
  'no red|sin red|sin rojo|missed red|red (?:was )?(?:skipped|missed|not \\w+)',
);
/** "4 failed, 2 passed at once" has its RED. */
const COUNTS_FAILURES = /\b[1-9]\d*(?:\/\d+)? (?:\w+ ){0,2}(?:fail|fall)/;
const SAW_FAILURE = anyOf(
  '(?:fail(?:s|ed|ing|ures?)?|fall[aoe]\\w*)(?! (?:paths?|cases?|modes?|handling|branch\\w*))|red|rojos?|threw|crashed|broke',
  '[1-9]\\d* (?:\\w+ )?error(?:s|es)?|errored|0 ?/ ?[1-9]\\d*',
);
/** What a run prints, or people report, when the code is not there yet. */
const NAMES_ERROR = anyOf(
  '\\w+(?:error|exception)|error(?:es)?(?=:| de )|^\\W*error\\W*$|(?:compil\\w+|type|import|syntax|assertion|build|reference) errors?|ts\\d{4}',
  'not (?:a function|a constructor|defined|found|exported|(?:yet )?implemented)|no such|cannot (?:find|read|resolve)|has no export\\w*',
  "(?:does|did)(?: not|n't) (?:exist|compile|throw)|inexistentes?|no (?:existe|existia|compila)",
  'missing (?:export|module|function|method|import)s?|(?:export|module|function|method|import)s? (?:is |was )?(?:missing|absent|undefined)',
  'expected .{1,80}(?:got|received|but|to (?:be|equal|deeply|throw|contain|match|have))',
);
const WROTE_FIRST = anyOf(
  `^\\W*(?:\\d+ )?(?:(?:new )?(?:tests?|specs?|pruebas?) (?:was |were )?)?(?:written|escrit[oa]s?)|wrote ${TEST}`,
  `(?:${WRITTEN}|created|tests?|specs?|pruebas?)[- ](?:first|primero|up ?front|beforehand)|^\\W*(?:first|before|primero|antes)\\W*$`,
  `(?:before|ahead of|prior to|antes del?) (?:writing |any )?${CODE}`,
);
const PASSES = anyOf(
  'pass(?:es|ed|ing)?|pas(?:an?|o|aron|ando)|green|verdes?|succe(?:ss|ssful|eds|eded)|exit(?: code)? 0',
);
const ALL_OF_THEM = /(?<![\d.])([1-9]\d*) ?(?:\/|of|de) ?\1(?!\d)/;
const IMPLEMENTED = opensWith('implemented|implementad[oa]s?');
const DOES_NOT_PASS = anyOf(`(?:${NOT}|no) (?:\\w+ ){0,2}(?:pass\\w*|pasa\\w*|green|verde)|0 (?:tests? )?pass\\w*`);
const NO_FAILURES = anyOf('(?:0|no|zero|nothing|none|sin) (?:tests? )?(?:fail(?:s|ed|ing|ures?)?|fallos?)');
const NOT_DONE = anyOf(
  `(?:${NOT}|no) (?:(?:yet|been|be|actually|even) )?(?:run|ran|running|executed?|written|write|done|observed|seen|checked|verified|ejecut\\w+|escrib\\w+|escrit[oa]s?)`,
  'no tests? (?:was |were )?(?:written|run)',
);
const NO_ASSERTION = new RegExp(
  `\\b(?:${NOT}|no|none|nothing|zero|(?<![\\d/.])0|will|would|should|might|may|must|to be|going to|plan to|needs? to|supposed to|probably|maybe|assumed?|unsure|whether|if|deberia) (?:[\\w']+ ){0,3}?(?:fail|fall|red\\b|rojo|pass|pasa|green|verde|writ|run\\b|ran\\b)\\w*(?: first)?`,
  'g',
);
const YES = new RegExp(
  `^\\W*(?:(?:yes|y|si|x|ok|okay|true|done|completed?|confirmed|verified|observed|seen|hech[oa]|list[oa]|(?:confirm|verific|observ|complet)ad[oa])(?= ?$| ?[^\\w ?])|👍)`,
);
/** The commit that holds the phase, alone in its cell. */
const COMMIT = /^\W*(?:commit )?\W*(?=[a-f]*\d)[\da-f]{7,40}\W*$/;
const RAN = anyOf(
  'ran|run|executed|ejecutad[oa]s?|baseline|pre-?existing|previ[oa]s?|[1-9]\\d* (?:\\w+ )?(?:tests?|pruebas?)|^\\W*[1-9]\\d*\\W*$',
);
const REFUSAL = opensWith(
  'no(?= ?$|[,.:;(]| ?[—–-])|not(?! (?:a |an |defined|found|exported|implemented))|skipped|missed|omitted',
  'omitid[oa]|saltad[oa]|no (?:escrit|ejecutad|pasa|se )\\w*|sin (?:escribir|ejecutar)',
);
const STILL_FAILS =
  /^\W*(?:\d+ (?:tests? )?)?(?:still |sigue )?(?:fail\w*|fall[aoe]\w*|red|rojo|broken|blocked)(?![a-z0-9])/;

/** Without emphasis, though `:white_check_mark:` keeps its underscores. */
const wording = (cell: string): string =>
  fold(cell.slice(0, 1000)).replace(/[*_]/g, (mark, at: number, text: string) =>
    /:\w*$/.test(text.slice(0, at)) ? mark : '',
  );
/** Quoted output is no part of the claim. */
const withoutQuotes = (text: string): string => text.replace(/`[^`]*`|"[^"]*"|«[^»]*»/g, ' ');

function withoutClaim(text: string): Claim | null {
  if (PENDING.test(text)) return 'missing';
  return NOT_APPLICABLE.test(text) ? 'not-applicable' : null;
}

/** What follows the tick that opens a cell, or null without one. */
const afterTick = (text: string): string | null => (TICK.test(text) ? text.replace(TICK, '').trim() : null);

/** A tick counts unless the words right after it take it back, as in "✅ skipped". */
function readTicked(rest: string): Claim {
  const [opening] = rest.split(/ ?[(,;:—–]| - /) as [string];
  if (/^(?:n\/a|not applicable|no aplica|none|not needed)$/.test(opening)) return 'not-applicable';
  if (/^(?:pending|pendiente|todo|tbd|wip)$/.test(opening)) return 'missing';
  return /^(?:no|skipped|missed|omitid[oa])$/.test(opening) || opening.search(NOT_DONE) === 0 ? 'denied' : 'claimed';
}

/** Plans, guesses and negations hold the words of a claim and make none. */
const asserted = (text: string): string => text.replace(NO_ASSERTION, ' ');
const saysYes = (text: string): boolean => YES.test(text) || TICK_ANYWHERE.test(text);

/** A failure is what RED should report, so "1 FAILED" is a claim here, and so is a cross in front of it. */
export function readRed(cell: string): Claim {
  const text = wording(cell);
  const own = withoutQuotes(text);
  if (ADMITS_CODE_FIRST.test(own) || (ADMITS_MISSED_RED.test(own) && !COUNTS_FAILURES.test(text))) return 'denied';
  const failed = SAW_FAILURE.test(asserted(text)) || NAMES_ERROR.test(text) || text.includes('🔴');
  if (!failed && (NOT_DONE.test(own) || NO_FAILURES.test(own))) return 'denied';
  const saysRed = failed || WROTE_FIRST.test(asserted(own));
  const ticked = afterTick(text);
  if (ticked !== null) return !saysRed && PASSES.test(ticked) ? 'unclear' : failed ? 'claimed' : readTicked(ticked);
  if (CAUTION.test(text) || REFUSAL.test(text)) return withoutClaim(text) ?? 'denied';
  if (CROSS.test(text)) return saysRed ? 'claimed' : 'denied';
  if (/^\W*(?:written|escrit[oa]s?) (?:after|despues)\b/.test(text)) return 'denied';
  return withoutClaim(text) ?? (saysRed || saysYes(text) || COMMIT.test(text) ? 'claimed' : 'unclear');
}

export function readGreen(cell: string): Claim {
  const text = wording(cell);
  const own = withoutQuotes(text);
  const ticked = afterTick(text);
  if (ticked !== null) return readTicked(ticked);
  if (/(?:→|->|then|now|ahora|luego) ?\W{0,3}(?:green|verde|pass|pasa)/.test(asserted(text))) return 'claimed';
  const [, passed, total] = /^\W*(\d+) ?(?:\/|of|de) ?(\d+)/.exec(text) ?? [];
  const passes = PASSES.test(asserted(text)) || ALL_OF_THEM.test(text) || NO_FAILURES.test(text);
  const denied =
    CROSS.test(text) ||
    REFUSAL.test(text) ||
    STILL_FAILS.test(text.replace(/^\W*0 /, 'none of them ')) ||
    Number(passed) < Number(total) ||
    (!passes && (NOT_DONE.test(own) || DOES_NOT_PASS.test(own)));
  const claimed = passes || saysYes(text) || COMMIT.test(text) || IMPLEMENTED.test(text);
  return withoutClaim(text) ?? (denied ? 'denied' : claimed ? 'claimed' : 'unclear');
}

export function readTriangulation(cell: string): Triangulation {
  const text = withoutQuotes(wording(cell));
  const count =
    /(?<![\w./-])(\d{1,6}) (?:[a-z-]+ ){0,2}(?:cases?|casos?|tests?|pruebas?|scenarios?|escenarios?|examples?)\b|^\W*(\d{1,6})\W*$/.exec(
      text,
    );
  const cases = count ? Number(count[1] ?? count[2]) : null;
  return {
    cases,
    single: cases === 1 || (cases === null && anyOf('single|unico|unica|one case|un (?:solo )?caso').test(text)),
  };
}

export function readSafetyNet(cell: string): SafetyNet {
  const text = wording(cell);
  if (/(?<![\d.])[1-9]\d{0,6} ?\/ ?\d/.test(text)) return 'ran';
  if (/(?<!not |no es )\b(?:new|nuev[oa]s?)\b/.test(text)) return 'new';
  const ticked = afterTick(text);
  if (ticked !== null) return readTicked(ticked) === 'claimed' ? 'ran' : 'none';
  if (PENDING.test(text)) return 'missing';
  if ([NOT_APPLICABLE, REFUSAL, CROSS, NOT_DONE].some((pattern) => pattern.test(text))) return 'none';
  return [RAN, PASSES].some((pattern) => pattern.test(asserted(text))) || saysYes(text) ? 'ran' : 'missing';
}

const CODE_FILE = /[^/]\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|rb|java|kt|cs|php|swift|feature)$/i;
const TEST_NAME =
  /[^/][._-](?:test|spec|test-d|cy|e2e)\.\w+$|[^/]\.(?:test|spec)$|(?:^|\/)test_[^/]+\.py$|(?:^|\/)__tests__\/.+\.\w+$/i;
const COMMAND = new RegExp(
  `^\`\\W*(?:npx|npm|pnpm|yarn|bunx?|node|deno|${DEFAULT_FRAMEWORK.name}|jest|playwright|pytest|go|cd|[A-Z_]+=\\S*)[ .]`,
);
const FORMER_NAME =
  /~~[^~]{0,300}~~|\b(?:(?:renamed|moved|split) from|formerly|previously|replaces|was|antes|reemplaza a):? [^\s)]*\.[^\s)]+/gi;
const PRODUCT_NAME = /^(?:node|next|nuxt|vue|react|express|three|d3|chart)\.js$/i;

export const looksLikeTest = (name: string): boolean => TEST_NAME.test(name);

/** `a/{b,c}.test.ts` names two files. */
function expandBraces(name: string): string[] {
  const [, before, choices, after] = /^([^{}]*)\{([^{}]+)\}([^{}]*)$/.exec(name) ?? [];
  return choices ? choices.split(',').map((choice) => `${before}${choice.trim()}${after}`) : [name];
}

function tidy(word: string): string {
  const bare = word
    .replace(/^(\*{1,2}|_{1,2})(.+?\.\w+)\1(?=\W*$)/, '$2')
    .replace(/\\(?=[_*[\]()])(?!__\w+__\\)/g, '')
    .replace(/\\+/g, '/')
    .replace(/(?<=\.\w{1,7})(?:[:#(>›→].*|[.,;:!?)\]'"”’»*]+)$/, '')
    .replace(/^(?:[^\p{L}\d_./@*{$~[(+]|\.\/|\((?![^/]*\)\/)|\[(?![^/]*\][/.])|\*\*(?!\/))+/u, '');
  return bare.replace(/^[a-z]{2,}:(?!\/)/i, '');
}

/** The names of code files in a cell, without line numbers, links or emphasis. */
export function fileNamesIn(cell: string): string[] {
  const text = cell
    .slice(0, 4000)
    .replace(FORMER_NAME, ' ')
    .replace(/\[([^\]]{0,300})\]\(([^)\s]{0,500})\)/g, (_, label: string, target: string) =>
      /\.\w/.test(label) ? label : target.replace(/^(?:\.\.\/)+/, ''),
    )
    .replace(/<\/?(?:br|code|b|i|em|strong) ?\/?>|&nbsp;/gi, ' ');
  // A path with spaces is one name only when it fills a code span; a command is not.
  const words = text.match(/(?<![^\s(|])`(?!\s)[^`,;:()]{1,300}?\.\w{1,7}`|(?:[^\s`,;{]|\{[^{}`]{0,200}\})+/g) ?? [];
  const names = words
    .flatMap((word) => (word.startsWith('`') && (COMMAND.test(word) || /\.\w+ /.test(word)) ? word.split(' ') : [word]))
    .map((word) => tidy(word.replaceAll('`', '').slice(0, 500)))
    .flatMap(expandBraces)
    .filter(
      (name) =>
        (CODE_FILE.test(name) || looksLikeTest(name)) &&
        !PRODUCT_NAME.test(name) &&
        !name.includes('://') &&
        !/^\.(?:test|spec)\b/.test(name),
    );
  return [...new Set(names)];
}
