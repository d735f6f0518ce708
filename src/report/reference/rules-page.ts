import type { RuleInfo } from '../../model/finding.js';
import { AUTO_FAILS } from '../../rubric/auto-fails.js';
import { CRITERIA, type Criterion } from '../../rubric/criteria.js';
import { RULES } from '../../rules/index.js';
import { markdownBlock } from '../escape.js';
import type { Fact } from '../facts.js';
import { blocks, bullets, section, table } from '../markdown/page.js';
import { DOMAINS, MODES, SEVERITIES, SEVERITY_NOTE, codeOf, criterionTopic, ruleTopic } from './topics.js';

const INTRODUCTION = [
  'A rule finds one kind of fault, and its findings count against one criterion of the score.',
  '`test-architect explain <id>` prints any entry of this page. In the examples, `./subject` is the code under test.',
].join('\n');

/** The content of `docs/rules.md`. */
export function rulesPage(): string {
  const rules = CRITERIA.flatMap(({ id }) => RULES.filter(({ criterion }) => criterion === id));
  const meanings = (name: string, entries: Record<string, string>): string =>
    table(
      [name, 'Meaning'],
      Object.entries(entries).map(([id, meaning]) => [`\`${id}\``, meaning]),
    );
  return `${blocks(
    '<!-- Written by `npm run generate` from the tables in src/rules and src/rubric. -->',
    '# Rules',
    INTRODUCTION,
    table(
      ['Rule', 'Finds', 'Criterion', 'Code'],
      rules.map((rule) => [link(rule.id), rule.title, link(rule.criterion), `\`${codeOf(rule)}\``]),
    ),
    ...CRITERIA.map(criterionSection),
    section(
      'Auto-fails',
      'Any one of these makes the decision IMPROVE.',
      table(
        ['Id', 'Name', 'When'],
        AUTO_FAILS.map(({ id, title, about }) => [id, title, about]),
      ),
    ),
    section(
      'Failure codes',
      `A code reads \`DOMAIN-MODE/SEVERITY\`. ${SEVERITY_NOTE}`,
      meanings('Domain', DOMAINS),
      meanings('Mode', MODES),
      meanings('Severity', SEVERITIES),
    ),
  )}\n`;
}

function link(id: string): string {
  return `[\`${id}\`](#${id})`;
}

function factList(facts: Fact[]): string {
  return bullets(facts.map(([label, text]) => `${label}: ${text}`));
}

function criterionSection(criterion: Criterion): string {
  const { id, title, about, facts, rules } = criterionTopic(criterion);
  return section(id, `**${title}.** ${about}`, factList(facts), ...rules.map(ruleSection));
}

function ruleSection(rule: RuleInfo): string {
  const { base, subject, before, after } = rule.example;
  return blocks(
    `### ${rule.id}`,
    `**${rule.title}.** ${rule.why}`,
    factList(ruleTopic(rule).facts),
    ...Object.entries({
      ...(base && { 'subject.ts at the base': base }),
      'subject.ts': subject,
      Before: before,
      After: after,
    }).map(([label, code]) => markdownBlock(`// ${label}\n${code}`, 'ts')),
  );
}
