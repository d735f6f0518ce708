import { ts } from 'ts-morph';
import { FRAMEWORKS, MOCK_OBJECTS, oneOf, TEST_MODULES } from '../../frameworks/conventions.js';
import { loadedBy, type Bindings } from './bindings.js';
import { isAccess, nameOf, unwrap, wrapped } from './nodes.js';

/** One step of `a.b(1).c`. The call of a call's result has an empty name. */
export interface Link {
  name: string;
  args?: readonly ts.Node[];
}

/** An expression as a path into a library, with renamed imports and local aliases undone. */
export interface Chain {
  /** A package name, or `global`, `parameter` or `other`. */
  module: string;
  links: Link[];
}

const TEST_LIBRARY = new RegExp(
  `^(global|${oneOf(TEST_MODULES)}(/.*)?|(bun:)?test|chai|expect|@playwright/test|@?storybook/test)$`,
);
const ASSERT_MODULES = /^((power-|uvu\/)?assert(\/strict)?|@std\/assert)$/;
const MAX_ALIASES = 8;

export function isFramework(chain: Chain): boolean {
  return TEST_LIBRARY.test(chain.module);
}

function extend(chain: Chain, link: Link): Chain {
  return { module: chain.module, links: [...chain.links, link] };
}

function called(chain: Chain, args: readonly ts.Node[]): Chain {
  const last = chain.links.at(-1);
  if (last && !last.args)
    return { module: chain.module, links: [...chain.links.slice(0, -1), { name: last.name, args }] };
  return extend(chain, { name: chain.module === 'test' && !last ? 'test' : '', args });
}

function ofPackage(module: string, name: string | null): Chain {
  const links = name === null ? [] : [{ name }];
  return ASSERT_MODULES.test(module) ? { module: 'global', links: [{ name: 'assert' }, ...links] } : { module, links };
}

function ofDeclaration(bindings: Bindings, node: ts.Node, aliases: number): Chain | undefined {
  if (ts.isParameter(node))
    return { module: 'parameter', links: ts.isIdentifier(node.name) ? [{ name: node.name.text }] : [] };
  if (ts.isVariableDeclaration(node) && node.initializer) return chainOf(bindings, node.initializer, aliases + 1);
  if (ts.isExportAssignment(node)) return chainOf(bindings, node.expression, aliases + 1);
  if (!ts.isBindingElement(node)) return undefined;
  const whole = ofDeclaration(bindings, node.parent.parent, aliases);
  return whole && extend(whole, { name: nameOf(node.propertyName ?? node.name) });
}

export function chainOf(bindings: Bindings, expression: ts.Node, aliases = 0): Chain {
  const node = unwrap(expression);
  const loaded = loadedBy(node);
  const binding = loaded === undefined ? bindings.ofPath(node) : bindings.ofModule(node, loaded);
  if (binding?.kind === 'global')
    return { module: 'global', links: binding.name === 'chai' ? [] : [{ name: binding.name }] };
  if (binding?.kind === 'package') return ofPackage(binding.module, binding.name);
  if (binding?.kind === 'local' && aliases < MAX_ALIASES) {
    const chain = ofDeclaration(bindings, binding.node, aliases);
    if (chain && chain.module !== 'other') return chain;
  }
  // `const { it } = import.meta.…` may stand outside the block of in-source tests.
  if (binding?.kind === 'production' && binding.node && ts.isBindingElement(binding.node) && aliases < MAX_ALIASES) {
    const chain = ofDeclaration(bindings, binding.node, aliases);
    if (chain && FRAMEWORKS.some(({ inSourceFlag, name }) => inSourceFlag && name === chain.module)) return chain;
  }
  if (isAccess(node)) {
    const inSource =
      ts.isMetaProperty(node.expression) && FRAMEWORKS.find(({ inSourceFlag }) => inSourceFlag === nameOf(node));
    if (inSource) return { module: inSource.name, links: [] };
    return extend(chainOf(bindings, node.expression, aliases), { name: nameOf(node) });
  }
  if (ts.isCallExpression(node)) return called(chainOf(bindings, node.expression, aliases), node.arguments);
  if (ts.isTaggedTemplateExpression(node)) return called(chainOf(bindings, node.tag, aliases), [node.template]);
  return { module: 'other', links: [{ name: nameOf(node) }] };
}

/** Whether nothing calls the node or reads a member of it. */
export function endsChain(node: ts.Node): boolean {
  const outer = wrapped(node);
  return !((isAccess(outer.parent) || ts.isCallExpression(outer.parent)) && outer.parent.expression === outer);
}

/** What `mock` of node:test calls the things that `vi` has. */
const NODE_MOCKS: Record<string, string> = {
  method: 'spyOn',
  module: 'mock',
  restoreAll: 'restoreAllMocks',
  reset: 'restoreAllMocks',
};

/** From the module's `mock`, or from a test's own `t.mock`. */
function nodeMockLinks({ module, links }: Chain): Link[] {
  const at = module === 'test' ? 0 : 1;
  const [owner, made, ...rest] = links.slice(at);
  if (
    !made ||
    owner?.name !== 'mock' ||
    (at === 1 && (module !== 'parameter' || !/^(fn|method|module)$/.test(made.name)))
  )
    return [];
  const answers =
    made.name === 'method' && (made.args?.length ?? 0) > 2
      ? [{ name: 'mockImplementation', args: made.args!.slice(2) }]
      : [];
  return [{ ...made, name: NODE_MOCKS[made.name] ?? made.name }, ...answers, ...rest];
}

/** The links after `vi`, `jest`, `sinon` or `mock`, such as `spyOn(…)` and `mockReturnValue(…)`. */
export function mockingLinks(chain: Chain): Link[] {
  const [first, ...rest] = chain.links;
  if (chain.module === 'sinon') return first?.name === 'createSandbox' ? rest : chain.links;
  return isFramework(chain) && first && [...MOCK_OBJECTS, 'sinon'].includes(first.name) ? rest : nodeMockLinks(chain);
}
