// A change is judged by the stricter of its own settings and those of its base.
import type { RuleSetting } from '../../model/evidence.js';
import type { Config, Mutator, StrykerConfig } from '../../model/project.js';
import { globMatcher } from '../../project/globs.js';
import { readBaseConfig } from './base-config.js';
import type { RepositoryDiff } from './diff.js';

/** What a review with `--since` takes from the merge base. */
export interface BaseRules {
  diff: RepositoryDiff;
  /** The base's own config. */
  config: Config;
  /** Absent when it is the same as today's. */
  stryker?: StrykerConfig;
  /** A sentence for each way in which the change's configs ask for less. */
  loosenings: string[];
}

export const ONCE_MERGED = 'That takes effect once it is merged.';

/** The config that judges the change. Which files it reviews is settled once they are known, by `holdSources`. */
export async function judgeByBase(
  head: Config,
  asked: Parameters<typeof readBaseConfig>[0],
): Promise<{ config: Config; base: BaseRules }> {
  const { diff, root } = asked;
  const found = await readBaseConfig(asked);
  if (!found) return { config: head, base: { diff, config: head, loosenings: [] } };
  const { config: base, stryker, fault } = found;
  const { readStrykerConfig } = await import('../../mutation/stryker/project-settings.js');
  const config: Config = {
    ...head,
    threshold: Math.max(base.threshold, head.threshold),
    rules: stricterRules(base.rules, head.rules),
    assertionHelpers: [...new Set([...head.assertionHelpers, ...base.assertionHelpers])].filter((name) =>
      [base, head].every((side) => isHelper(name, side)),
    ),
    mutators: allMutators(base.mutators, head.mutators),
  };
  const loosenings = [
    ...(fault ? [`The config of the merge base cannot be read, so the defaults stand in for it. ${fault}`] : []),
    ...[...configLoosenings(base, head), ...strykerLoosenings(stryker, await readStrykerConfig(root, []))].map(
      (deed) => `This change ${deed}. ${ONCE_MERGED}`,
    ),
    ...scopeLoosenings('"exclude"', widened(base.exclude, head.exclude)),
    ...scopeLoosenings('"sources"', widened(head.sources ?? ['**'], base.sources ?? ['**'])),
  ];
  return { config, base: { diff, config: base, stryker, loosenings } };
}

/** A rule that is left alone may block, and one that is set below `high` never does. */
const STRICTNESS: (RuleSetting | undefined)[] = ['off', 'info', 'low', 'medium', undefined, 'high'];

function loosenedRules(base: Config['rules'], head: Config['rules']): string[] {
  return Object.keys({ ...base, ...head }).filter((id) => STRICTNESS.indexOf(head[id]) < STRICTNESS.indexOf(base[id]));
}

function stricterRules(base: Config['rules'], head: Config['rules']): Config['rules'] {
  const rules = { ...head };
  for (const id of loosenedRules(base, head)) {
    if (base[id]) rules[id] = base[id];
    else delete rules[id];
  }
  return rules;
}

function isHelper(name: string, { assertionHelpers }: Config): boolean {
  return assertionHelpers.some((helper) =>
    helper.endsWith('*') ? name.startsWith(helper.slice(0, -1)) : name === helper,
  );
}

/** A mutator that both have makes the edits of both versions. */
function allMutators(base: Mutator[], head: Mutator[]): Mutator[] {
  const joined = base.map((old): Mutator => {
    const current = head.find(({ name }) => name === old.name);
    if (!current) return old;
    return {
      name: old.name,
      family: old.family,
      kinds: old.kinds && current.kinds && [...new Set([...old.kinds, ...current.kinds])],
      mutate(node) {
        const edits = [old, current]
          .filter(({ kinds }) => kinds?.includes(node.getKind()) ?? true)
          .flatMap((mutator) => [...mutator.mutate(node)]);
        return new Map(edits.map((edit) => [`${edit?.start} ${edit?.end} ${edit?.replacement}`, edit])).values();
      },
    };
  });
  return [...joined, ...head.filter(({ name }) => !base.some((old) => old.name === name))];
}

const quoted = (names: string[]): string => names.map((name) => JSON.stringify(name)).join(', ');
const deedOn = (names: string[], deed: (list: string) => string): string[] =>
  names.length > 0 ? [deed(quoted(names))] : [];

function configLoosenings(base: Config, head: Config): string[] {
  const setting = (rules: Config['rules'], id: string): string => rules[id] ?? 'its default';
  const written = ({ name, family, kinds, mutate }: Mutator): string =>
    `${name} ${family} ${kinds} ${String(mutate).replace(/\s+/g, '')}`;
  const lostMutators = base.mutators.filter((old) => !head.mutators.map(written).includes(written(old)));
  return [
    ...(head.threshold < base.threshold ? [`lowers the threshold from ${base.threshold} to ${head.threshold}`] : []),
    ...loosenedRules(base.rules, head.rules).map(
      (id) => `lowers the rule ${id} from ${setting(base.rules, id)} to ${setting(head.rules, id)}`,
    ),
    ...deedOn(widened(head.core, base.core), (globs) => `narrows "core" (${globs})`),
    ...deedOn(
      head.assertionHelpers.filter((name) => !isHelper(name, base)),
      (names) => `adds ${names} to "assertionHelpers"`,
    ),
    ...deedOn(
      lostMutators.map(({ name }) => name),
      (names) => `removes or rewrites ${names} in "mutators"`,
    ),
  ];
}

function strykerLoosenings(base: StrykerConfig, head: StrykerConfig): string[] {
  return [
    ...deedOn(
      widened(head.mutate ?? ['**'], base.mutate ?? ['**']),
      (globs) => `narrows "mutate" in the Stryker config (${globs})`,
    ),
    ...deedOn(
      head.excludedMutations.filter((name) => !base.excludedMutations.includes(name)),
      (names) => `adds ${names} to "excludedMutations" in the Stryker config`,
    ),
  ];
}

/** Said even when the globs match no file yet, since a later change could add one unseen. */
export function scopeLoosenings(setting: string, globs: string[]): string[] {
  return deedOn(globs, (list) => `This change leaves more code out of review through ${setting} (${list}).`);
}

/** The globs through which `after` may match more than `before`: those it gains, and the negations it loses. */
export function widened(before: string[], after: string[]): string[] {
  const isNegation = (glob: string): boolean => /^!(?!\()/.test(glob);
  const matched = globMatcher(before.filter((glob) => !isNegation(glob)));
  return [
    ...after.filter((glob) => !isNegation(glob) && !before.includes(glob) && !matched(glob.replace(/^\.\/|\/$/g, ''))),
    ...before.filter((glob) => isNegation(glob) && !after.includes(glob)),
  ];
}
