import type { ts } from 'ts-morph';
import { componentOf, renderingOf } from '../../syntax/source/components.js';
import { statementList } from '../../syntax/source/nodes.js';
import { canPrecede, canWrap } from './placement.js';

/** All that is added to one node. */
export interface Additions {
  /** The probe that counts before the node runs, or when its statements are entered. */
  reach?: number;
  /** Code that runs instead of the node when a switch is on. */
  switches: { number: number; code: string }[];
  /** Switches that skip the node's statements. */
  skips: number[];
  /** Calls of the probe runtime that the node's value passes through, innermost first. */
  watchers: { method: Watcher; probe: number; extra: string }[];
  /** The first probe of a comparison that the runtime carries out. */
  comparison?: number;
  ticks?: boolean;
}

/** The runtime's methods that hand a value back, with how many probes each counts in. */
const WATCHERS = { test: 3, end: 1, nullish: 1, read: 1, call: 1, absent: 1, plain: 1, ordinary: 1 };
type Watcher = keyof typeof WATCHERS;
export const WATCHER_NAMES = Object.keys(WATCHERS);

/** What to add to one file. Asking twice for the same probe gives the same number. */
export class ProbePlan {
  readonly additions = new Map<ts.Node, Additions>();
  /** How many numbers have been given out. */
  probes = 0;
  switches = 0;

  /** Counts whenever the node is about to run. Where no probe fits, the nearest place around it counts instead. */
  reached(node: ts.Node): number {
    const isRendering = componentOf(node) && node === renderingOf(node.getSourceFile());
    if (!isRendering && !statementList(node) && !canWrap(node) && !canPrecede(node)) return this.reached(node.parent);
    return (this.at(node).reach ??= this.allocate(1));
  }

  watch(node: ts.Expression, method: Watcher, extra = ''): number {
    const { watchers } = this.at(node);
    const known = watchers.find((each) => each.method === method && each.extra === extra);
    if (known) return known.probe;
    watchers.push({ method, extra, probe: this.allocate(WATCHERS[method]) });
    return watchers.at(-1)!.probe;
  }

  outcome(node: ts.Expression): { truthy: number; falsy: number; notBoolean: number } {
    const probe = this.watch(node, 'test');
    return { truthy: probe, falsy: probe + 1, notBoolean: probe + 2 };
  }

  comparison(node: ts.BinaryExpression): { equal: number; coerced: number } {
    const probe = (this.at(node).comparison ??= this.allocate(2));
    return { equal: probe, coerced: probe + 1 };
  }

  addSwitch(node: ts.Node, code: string): number {
    this.at(node).switches.push({ number: this.switches, code });
    return this.switches++;
  }

  addSkip(node: ts.Block | ts.CaseOrDefaultClause): number {
    this.at(node).skips.push(this.switches);
    return this.switches++;
  }

  addTick(loop: ts.IterationStatement): void {
    this.at(loop.statement).ticks = true;
  }

  private allocate(size: number): number {
    return (this.probes += size) - size;
  }

  private at(node: ts.Node): Additions {
    if (!this.additions.has(node)) this.additions.set(node, { switches: [], skips: [], watchers: [] });
    return this.additions.get(node)!;
  }
}
