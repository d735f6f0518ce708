import type { Layer } from '../../model/test-facts.js';
import { UserError } from '../../model/user-error.js';
import { refuseOversized } from '../read-text.js';
import { fold, shorten } from '../words.js';

export interface Scenario {
  stack: string;
  domainId: string;
  id: string;
  title?: string;
  level: Layer;
  /** The owner; null when the plan assigns nobody. */
  slot: string | null;
  steps: string[];
}

/** A JSON value that knows where it stands. */
interface Node {
  value: unknown;
  path: string;
}

const LEVELS: Layer[] = ['unit', 'integration', 'e2e'];
const LONGEST_STEP = 10_000;

/** Names differ only in their words: "Backend Executor" is `backend-executor`. */
function asName(text: string): string {
  return fold(text).replace(/[\s_\u2010-\u2015-]+/g, '-');
}

function malformed({ value, path }: Node, expected: string): UserError {
  const kind = Array.isArray(value) ? 'a list' : typeof value === 'object' && value !== null ? 'an object' : undefined;
  const found = value === undefined ? 'nothing' : (kind ?? shorten(JSON.stringify(value), 60));
  return new UserError(
    `The plan is malformed at ${path}: expected ${expected}, found ${found}.`,
    `Put ${expected} there.`,
  );
}

/** The first of the fields that is there, or the first name with no value. */
function field(node: Node, ...names: [string, ...string[]]): Node {
  if (typeof node.value !== 'object' || node.value === null || Array.isArray(node.value))
    throw malformed(node, 'an object');
  const entries = Object.entries(node.value);
  for (const name of names) {
    const entry = entries.find(([key]) => asName(key).replaceAll('-', '') === name.toLowerCase());
    if (entry) return { value: entry[1], path: `${node.path}.${entry[0]}` };
  }
  return { value: undefined, path: `${node.path}.${names[0]}` };
}

function list(node: Node, of: string): Node[] {
  if (!Array.isArray(node.value)) throw malformed(node, `a list of ${of}`);
  return node.value.map((value: unknown, index) => ({ value, path: `${node.path}[${index}]` }));
}

function text(node: Node, expected: string): string {
  if (typeof node.value !== 'string' || node.value.trim() === '') throw malformed(node, expected);
  return node.value.trim();
}

const idOf = (node: Node, expected: string): string =>
  typeof node.value === 'number' ? String(node.value) : text(node, expected);

function levelOf(node: Node): Layer {
  const expected = '"unit", "integration" or "e2e"';
  const level = LEVELS.find((known) => known === asName(text(node, expected)).replace('end-to-end', 'e2e'));
  if (!level) throw malformed(node, expected);
  return level;
}

function ownerOf(scenario: Node): string | null {
  const assigned = field(scenario, 'assignedSlots');
  const slot = field(scenario, 'slot');
  if (slot.value === undefined && assigned.value !== undefined) {
    return list(assigned, 'slot names').map((node) => asName(text(node, 'a slot name')))[0] ?? null;
  }
  return slot.value === null || slot.value === ''
    ? null
    : asName(text(slot, 'a slot name (or "assignedSlots" beside it)'));
}

function stepsOf(scenario: Node): string[] {
  const steps = list(field(scenario, 'steps'), 'steps').map((node) => {
    if (typeof node.value !== 'string') throw malformed(node, 'the text of a step');
    if (node.value.length > LONGEST_STEP) throw malformed(node, `a step of at most ${LONGEST_STEP} characters`);
    return node.value.trim();
  });
  return steps.filter((step) => step !== '');
}

function scenariosOf(domain: Node, stack: string): Scenario[] {
  const domainId = idOf(field(domain, 'id'), 'the id of the domain');
  const groups = (['scenarios', ...LEVELS] as const).map((name) => ({ name, node: field(domain, name) }));
  const present = groups.filter(({ node }) => node.value !== undefined);
  if (present.length === 0)
    throw malformed(field(domain, 'scenarios'), 'a list of scenarios (or "unit", "integration" and "e2e" lists)');
  return present.flatMap(({ name, node }) =>
    list(node, 'scenarios').map((scenario) => {
      const id = idOf(field(scenario, 'id'), 'the id of the scenario');
      const stated = field(scenario, 'level');
      const level = name !== 'scenarios' && stated.value === undefined ? name : levelOf(stated);
      const title = field(scenario, 'title').value;
      return {
        stack,
        domainId,
        id,
        title: typeof title === 'string' ? title : undefined,
        level,
        slot: ownerOf(scenario),
        steps: stepsOf(scenario),
      };
    }),
  );
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = /position (\d+)/.exec(message)?.[1];
    const where = position ? ` on line ${json.slice(0, Number(position)).split('\n').length}` : '';
    const problem = json.trim() === '' ? 'the file is empty' : shorten(message);
    throw new UserError(
      `The plan is malformed at $: it is not valid JSON${where} (${problem}).`,
      'Mend the JSON and check it again.',
    );
  }
}

/** Every scenario of a plan, in either of its two shapes. */
export function readPlan(json: string): Scenario[] {
  refuseOversized(json.length, 'The plan');
  const plan = { value: parseJson(json.replace(/^\uFEFF/, '')), path: '$' };
  return list(field(plan, 'stacks'), 'stacks').flatMap((stack) => {
    const name = asName(text(field(stack, 'stack', 'id'), 'the name of the stack (as "stack" or "id")'));
    const domains = field(stack, 'domains');
    const applicability = field(stack, 'applicability').value;
    if (domains.value === undefined && typeof applicability === 'string' && asName(applicability) === 'not-applicable')
      return [];
    return list(domains, 'domains').flatMap((domain) => scenariosOf(domain, name));
  });
}
