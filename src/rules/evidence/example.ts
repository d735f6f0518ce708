import type { RuleExample } from '../../model/finding.js';

/** Builds an example from the lines of its module and of its tests; both test files import `names` from the module. */
export function example(names: string, lines: { subject: string[]; before: string[]; after: string[] }): RuleExample {
  const imports = ["import { expect, test } from 'vitest';", `import { ${names} } from './subject';`, ''];
  const text = (parts: string[]): string => `${parts.join('\n')}\n`;
  return {
    subject: text(lines.subject),
    before: text([...imports, ...lines.before]),
    after: text([...imports, ...lines.after]),
  };
}

/** The lines of one test. */
export function testOf(title: string, ...body: string[]): string[] {
  return [`test('${title}', () => {`, ...body.map((line) => `  ${line}`), '});'];
}
