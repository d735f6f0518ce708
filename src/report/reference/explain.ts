import { UserError } from '../../model/user-error.js';
import { nearestName } from '../../project/nearest-name.js';
import { AUTO_FAILS } from '../../rubric/auto-fails.js';
import { CRITERIA } from '../../rubric/criteria.js';
import { RULES } from '../../rules/index.js';
import type { RenderOptions } from '../options.js';
import { createScreen, joinBlocks, labelled, paragraph, type Screen } from '../text/screen.js';
import { allTopics, type Topic } from './topics.js';

/** Case, and the brackets or quotes that come with a pasted id, do not matter. */
const plain = (id: string): string => id.toLowerCase().replace(/[^a-z\d]/g, '');

/** One criterion, category, rule, auto-fail or failure code; without an id, the list of them. */
export function explain(
  id: string | undefined,
  options: RenderOptions,
  inOwnTerms = (code: string): string => code,
): string {
  const screen = createScreen(options);
  if (id === undefined) return index(screen);
  const topics = allTopics();
  const topic =
    topics.find((candidate) => candidate.id === id) ?? topics.find((candidate) => plain(candidate.id) === plain(id));
  const own = topic?.example && {
    ...topic.example,
    before: inOwnTerms(topic.example.before),
    after: inOwnTerms(topic.example.after),
  };
  if (topic) return describe(screen, { ...topic, example: own });
  const nearest = nearestName(
    id,
    topics.map((candidate) => candidate.id),
  );
  throw new UserError(
    `"${id}" is not a criterion, rule, auto-fail or failure code.`,
    `The nearest is "${nearest}". Run "test-architect explain" for the list.`,
  );
}

function describe(screen: Screen, { id, title, about, facts, rules, example }: Topic): string {
  const { colors } = screen;
  const code = (label: string, text: string): string[] => [
    colors.bold(label),
    ...text
      .trimEnd()
      .split('\n')
      .map((line) => `  ${line}`.trimEnd()),
  ];
  return joinBlocks([
    [`${colors.bold(id)}  ${title}`, ...paragraph(screen, about, 0, Infinity)],
    facts.flatMap(([label, text]) => labelled(screen, label, text.replaceAll('`', ''))),
    list(screen, 'Rules', rules),
    ...(example
      ? [
          ...(example.base ? [code('Old code', example.base)] : []),
          code('Code under test', example.subject),
          code('Before', example.before),
          code('After', example.after),
        ]
      : []),
  ]);
}

function index(screen: Screen): string {
  return joinBlocks([
    list(screen, 'Auto-fails', AUTO_FAILS),
    list(
      screen,
      'Criteria',
      CRITERIA.map(({ id, name }) => ({ id, title: name })),
    ),
    list(screen, 'Rules', RULES),
    ['Pass one of these ids, or a failure code such as EPI-FAL/H.'],
  ]);
}

function list({ colors }: Screen, heading: string, items: { id: string; title: string }[]): string[] {
  const width = Math.max(...items.map(({ id }) => id.length));
  return items.length === 0
    ? []
    : [colors.bold(heading), ...items.map(({ id, title }) => `  ${colors.cyan(id.padEnd(width))}  ${title}`)];
}
