import { UserError } from '../../model/user-error.js';
import { readPlan } from '../plan/read-plan.js';
import { fold } from '../words.js';

/** A requirement or feature, with the scenarios that the spec gives it. */
export interface Behaviour {
  name: string;
  scenarios: string[];
}

const SCENARIO =
  /^(?:scenario(?: outline| template)?|escenario|esquema del escenario|example|ejemplo)(?: ?#?[\w.-]{0,12}\d[\w.-]{0,12})? ?(?:[:.—–]|- )\s*(\S.*)/i;
const BEHAVIOUR =
  /^(?:requirement|feature|rule|behaviou?r|task|requisito|caracter[ií]stica|funcionalidad|regla|tarea)\b ?:?\s*(\S.*)/i;
const LIST_TITLE = /^(?:(?:test |acceptance )?(?:scenarios|criteria)|escenarios|criterios de aceptacion):?$/;
const STEP = /^(?:given|when|then|and|but|dado|cuando|entonces|y|pero)\b/i;

interface Line {
  text: string;
  kind: 'heading' | 'item' | 'text';
}

function readLine(raw: string): Line {
  const kind = /^\s{0,3}#/.test(raw) ? 'heading' : /^ ?(?:[-*+]|\d+[.)])\s/.test(raw) ? 'item' : 'text';
  const text = raw
    .slice(0, 1000)
    .replace(/^\s*(?:#+|[-*+]\s|\d+[.)]\s)\s*(?:\[[ xX]\])?/, '')
    .replace(/\*\*|`/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return { text, kind };
}

function fromText(spec: string): Behaviour[] {
  const lines = spec.split(/\r\n|\r|\n/).map(readLine);
  const isLabelled = lines.some(({ text }) => SCENARIO.test(text));
  const hasListTitles = lines.some(({ text }) => LIST_TITLE.test(fold(text)));
  const behaviours: Behaviour[] = [{ name: '', scenarios: [] }];
  // With no "Scenario:" labels, the items of a list are the scenarios.
  let inList = !hasListTitles;
  for (const { text, kind } of lines) {
    const scenario = SCENARIO.exec(text)?.[1];
    const current = behaviours.at(-1)!;
    if (scenario) current.scenarios.push(scenario);
    else if (LIST_TITLE.test(fold(text))) inList = true;
    else if (kind === 'heading' || (kind === 'text' && /^\S+ ?:/.test(text) && BEHAVIOUR.test(text))) {
      behaviours.push({ name: BEHAVIOUR.exec(text)?.[1] ?? text, scenarios: [] });
      inList = !hasListTitles;
    } else if (kind === 'item' && inList && !isLabelled && text !== '' && !STEP.test(text))
      current.scenarios.push(text);
  }
  return behaviours;
}

function fromPlan(json: string): Behaviour[] {
  const domains = new Map<string, Behaviour>();
  for (const { domainId, id, title } of readPlan(json)) {
    if (!domains.has(domainId)) domains.set(domainId, { name: domainId, scenarios: [] });
    domains.get(domainId)!.scenarios.push(title ?? id);
  }
  return [...domains.values()];
}

/** Reads Markdown, Gherkin or a plan as `tdd plan` takes it. */
export function readSpec(spec: string, file: string): Behaviour[] {
  const behaviours = (spec.trimStart().startsWith('{') ? fromPlan(spec) : fromText(spec)).filter(
    ({ scenarios }) => scenarios.length > 0,
  );
  if (behaviours.length > 0) return behaviours;
  throw new UserError(
    `The spec ${file} names no scenario.`,
    'Write each as "Scenario: <title>", or as an item of a list, under a heading that names the behaviour.',
  );
}
