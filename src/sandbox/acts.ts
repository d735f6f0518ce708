import type { Config } from '../model/project.js';

/** Something that code did, or tried to do, beyond its own process and its copy. */
export interface Act {
  /**
   * - `service` is a port or socket on this machine that the tests did not open themselves, and `host` another machine.
   * - `command` is a whole command line that names an outside path, signals, or runs a script.
   * - `replace` makes or removes an entry of `allow.paths` itself. It is always permitted, but needs the folder above unsealed.
   */
  kind: 'write' | 'replace' | 'host' | 'service' | 'program' | 'command' | 'signal';
  /** It may end in ` #` and a hash, in place of a command line that could hold a secret. */
  target: string;
  /** The entry of `allow.hosts` or `allow.paths` that would permit it. */
  entry?: string;
}

/** What code may do beyond its copy, on top of what `allow` names. */
export type Permit = Act[] | 'anything';

/** The targets of a signal, as its sender's descendants are none. A pid would differ from run to run. */
export const SIGNALLED = {
  gone: 'a process that it did not start',
  fellow: 'another process of the test run',
  stranger: 'a process outside the test run',
};

const ANY = '*';
export const ANY_PROGRAM: Act = { kind: 'program', target: ANY };

/** For the steps of a test script that we run before the tests. */
export const SCRIPT_PERMIT: Act[] = [ANY_PROGRAM, { kind: 'command', target: ANY }];

/** For another version of the project's own code, which may need other tools and local services than today's. */
export const THIS_MACHINE: Act[] = [ANY_PROGRAM, { kind: 'service', target: ANY }, { kind: 'signal', target: ANY }];

/** Having seen the unmutated suite do these is not enough: the user has to name them. */
export function needsAllowing({ kind }: Act): boolean {
  return kind === 'write' || kind === 'host';
}

export function permits(permit: Permit, act: Act): boolean {
  if (permit === 'anything' || act.kind === 'replace') return true;
  if (needsAllowing(act) || act.target === SIGNALLED.stranger) return false;
  return permit.some(({ kind, target }) => kind === act.kind && (target === act.target || target === ANY));
}

export function distinctActs(acts: Act[]): Act[] {
  return [...new Map(acts.map((act) => [`${act.kind} ${act.target}`, act])).values()];
}

/** Completes "It tried to …". */
export function describeAct(act: Act): string {
  const target = act.target.replace(/ #\w+$/, '');
  const phrases = {
    write: `change ${target}`,
    replace: `replace ${target}`,
    host: `connect to ${target}`,
    service: `connect to ${target}`,
    program: `start ${target}`,
    command: `run ${target} with other arguments`,
    signal: `signal ${target}`,
  };
  return phrases[act.kind];
}

/** The line of the config that permits these acts, with what it allows already. Null when none can. */
export function allowLine(acts: Act[], allowed: Config['allow']): string | null {
  const named = acts.filter(({ entry }) => entry !== undefined);
  if (named.length === 0) return null;
  const isHost = ({ kind, entry }: Act): boolean => kind === 'host' || entry === 'localhost';
  const list = (key: string, known: string[], added: Act[]): string[] => {
    const all = [...new Set([...known, ...added.map(({ entry }) => entry!).sort()])];
    const entries = all.filter(
      (entry) => known.includes(entry) || !all.some((folder) => entry.startsWith(`${folder}/`)),
    );
    return entries.length > 0 ? [`"${key}": [${entries.map((entry) => JSON.stringify(entry)).join(', ')}]`] : [];
  };
  const lists = [
    ...list('hosts', allowed.hosts, named.filter(isHost)),
    ...list(
      'paths',
      allowed.paths,
      named.filter((act) => !isHost(act)),
    ),
  ];
  return `"allow": { ${lists.join(', ')} }`;
}

/** Ends a sentence with the first act, and says how to permit them all. */
export function describeWithRemedy(acts: Act[], allowed: Config['allow']): string {
  const line = allowLine(acts, allowed);
  return `${describeAct(acts[0]!)}.${line ? ` If broken code may do that too, add this to the test-architect config: ${line}` : ''}`;
}
