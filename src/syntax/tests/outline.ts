import { ts } from 'ts-morph';
import type { TestFacts } from '../../model/test-facts.js';
import type { Bindings } from './bindings.js';
import { chainOf, endsChain, isFramework, type Link } from './chains.js';
import { isFunction, nameOf, oneLine, stringOf, unwrap, walk } from './nodes.js';

export interface Hook {
  kind: 'beforeEach' | 'afterEach' | 'beforeAll' | 'afterAll';
  body: ts.Node;
}

/** A `describe`, or the file itself. */
export interface Suite {
  node: ts.Node;
  title: string;
  titleIsComputed: boolean;
  modifiers: string[];
  hooks: Hook[];
}

export interface DeclaredTest {
  call: ts.CallExpression;
  body: ts.Node | undefined;
  title: string;
  titleIsComputed: boolean;
  mode: TestFacts['mode'];
  /** `skip`, `each`, `concurrent` and the like, its suites' included. */
  modifiers: string[];
  /** The arguments of `each`, `for` and `prop`. */
  tables: ts.Node[];
  /** The arguments of `extend`. */
  fixtures: ts.Node[];
  /** From the file inwards. */
  suites: Suite[];
}

export interface Outline {
  file: ts.SourceFile;
  tests: DeclaredTest[];
  suites: Suite[];
  /** The callee of each test or suite that has `.only`. */
  focused: ts.Node[];
  /** The functions given to tests, suites and hooks. */
  callbacks: Set<ts.Node>;
}

const HOOKS = new Map<string, Hook['kind']>([
  ['beforeEach', 'beforeEach'],
  ['afterEach', 'afterEach'],
  ['aroundEach', 'afterEach'],
  ['beforeAll', 'beforeAll'],
  ['afterAll', 'afterAll'],
  ['aroundAll', 'afterAll'],
  ['before', 'beforeAll'],
  ['after', 'afterAll'],
  ['setup', 'beforeEach'],
  ['teardown', 'afterEach'],
  ['suiteSetup', 'beforeAll'],
  ['suiteTeardown', 'afterAll'],
]);
const ENTRY = /^([xf]?)(it|test|specify|describe|suite|context)$/;
const TAKES_ARGUMENTS = new Set([
  'each',
  'for',
  'prop',
  'extend',
  'skipIf',
  'runIf',
  'scoped',
  'override',
  'step',
  'use',
  'configure',
  'setTimeout',
]);

function optionsOf(call: ts.CallExpression): string[] {
  return call.arguments
    .filter(ts.isObjectLiteralExpression)
    .flatMap((options) => options.properties.filter(ts.isPropertyAssignment))
    .filter((option) => option.initializer.kind === ts.SyntaxKind.TrueKeyword || Boolean(stringOf(option.initializer)))
    .map((option) => nameOf(option.name));
}

function titleOf(node: ts.Node): string {
  return stringOf(node) ?? (ts.isTemplateExpression(node) ? node.getText().slice(1, -1) : oneLine(node));
}

function bodyOf(call: ts.CallExpression): ts.Node | undefined {
  const rest = call.arguments.slice(1).map(unwrap);
  return (
    rest.find(isFunction) ?? rest.find((each) => !ts.isObjectLiteralExpression(each) && !ts.isNumericLiteral(each))
  );
}

function modeOf(modifiers: string[], body: ts.Node | undefined): TestFacts['mode'] {
  if (modifiers.includes('todo') || !body) return 'todo';
  if (modifiers.includes('skip') || modifiers.includes('fixme')) return 'skip';
  return modifiers.includes('only') ? 'only' : 'run';
}

function argumentsOf(links: Link[], names: string[]): ts.Node[] {
  return links.filter((link) => names.includes(link.name)).flatMap((link) => link.args ?? []);
}

/** The tests, suites and hooks of a file. */
export function outlineOf(bindings: Bindings, file: ts.SourceFile): Outline {
  const top: Suite = { node: file, title: '', titleIsComputed: false, modifiers: [], hooks: [] };
  const outline: Outline = { file, tests: [], suites: [top], focused: [], callbacks: new Set() };

  function read(root: ts.Node, suites: Suite[]): void {
    walk(root, (call) => {
      if (!ts.isCallExpression(call) || !endsChain(call)) return true;
      const [first] = call.arguments;
      const chain = chainOf(bindings, call);
      const names = chain.links.map((link) => link.name);
      // A package of shared test set-up may export its own `test`.
      if (!first || chain.module === 'other' || chain.module === 'parameter') return true;
      const [opening, closing, around] = [names[0] ?? '', names.at(-1) ?? '', suites.at(-1)!];
      if (!isFramework(chain) && !/^(it|test|describe|(before|after)(Each|All))$/.test(opening)) return true;
      const entry = ENTRY.exec(opening);
      const hook = entry || names.length === 1 ? HOOKS.get(closing) : undefined;
      if (hook) {
        around.hooks.push({ kind: hook, body: unwrap(first) });
        outline.callbacks.add(unwrap(first));
        return false;
      }
      if (
        !entry ||
        (!isFramework(chain) && !call.arguments.some(isFunction)) ||
        TAKES_ARGUMENTS.has(closing) ||
        isFunction(first)
      )
        return true;

      const own = [...names, ...optionsOf(call), ...(entry[1] ? [entry[1] === 'x' ? 'skip' : 'only'] : [])];
      const modifiers = [...around.modifiers, ...own];
      const body = bodyOf(call);
      const title = titleOf(first);
      const tables = argumentsOf(chain.links, ['each', 'for', 'prop']);
      const titleIsComputed = stringOf(first) === undefined || (tables.length > 0 && /[%$]/.test(title));
      if (own.includes('only')) outline.focused.push(call.expression);
      if (body) outline.callbacks.add(body);
      if (/^(describe|suite|context)$/.test(entry[2]!) || names.includes('describe')) {
        const suite: Suite = { node: call, title, titleIsComputed, modifiers, hooks: [] };
        outline.suites.push(suite);
        if (body) read(body, [...suites, suite]);
        return false;
      }
      const fixtures = argumentsOf(chain.links, ['extend']);
      outline.tests.push({
        call,
        body,
        title,
        titleIsComputed,
        mode: modeOf(modifiers, body),
        modifiers,
        tables,
        fixtures,
        suites,
      });
      return false;
    });
  }

  read(file, [top]);
  return outline;
}
