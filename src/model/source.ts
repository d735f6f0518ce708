/**
 * Facts about production code. Throughout the model, paths are relative to the project with forward
 * slashes, lines count from 1, and offsets index the file's UTF-16 text with its byte order mark kept.
 */

export interface Span {
  start: number;
  end: number;
}

export interface Place {
  file: string;
  line: number;
}

export interface SourceFunction extends Place {
  /** `file#name`, with a counter for namesakes, so it survives moved lines. */
  id: string;
  /** `total`, or `Cart.add` for a member. */
  name: string;
  endLine: number;
  span: Span;
  /** An exported function, a public method of an exported class or object, or a component. */
  isPublic: boolean;
  isComponent?: true;
  /** Rank by branching, validation, importers and the `core` globs. Higher is more critical. */
  criticality: number;
}

/**
 * A case that the code tells apart. A test "takes" an `edge` when the null, empty or default case occurs,
 * an `error` when it reaches the throw, reject or catch, a `boundary` when both operands are equal, and
 * a `branch` when that arm runs.
 */
export interface Site extends Place {
  /** Survives moved lines. */
  id: string;
  kind: 'edge' | 'error' | 'boundary' | 'branch';
  functionId: string | null;
  /** The code, on one line. */
  text: string;
  /** The input that would take the site, as in "no test has …": "`age` equal to 18". */
  wanted: string;
  /** The default of an export that no source passes on, and that every caller among the sources overrides. */
  isAlwaysGiven?: true;
}

export type LogicKind = 'public-function' | 'function' | Site['kind'];

export interface SourceFacts {
  file: string;
  isCore: boolean;
  /** Functions plus decision points: the file's share of the project's logic. */
  logic: number;
  functions: SourceFunction[];
  /** Sites in logging-only and dev-only code are left out. */
  sites: Site[];
  /** Set for generated and vendored files, which are neither mutated nor scored. */
  ignoredBecause?: string;
}

/** A `// test-architect-ignore <rule or family>: <reason>` comment. */
export interface Waiver extends Place {
  target: string;
  /** Empty when the comment gives none; such a waiver waives nothing. */
  reason: string;
  /** The lines of the statement or test that the comment stands above or beside. */
  fromLine: number;
  toLine: number;
  /** A `// Stryker disable` comment, which needs no reason and names Stryker's mutators. */
  isStrykers?: true;
}
