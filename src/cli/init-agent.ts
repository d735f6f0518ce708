// The files by which a coding agent finds the hook, the server and the skill.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { OWN_BIN, shellWord } from '../model/shell.js';
import { ownCommand } from '../project/own-command.js';
import { OWN_ROOT } from '../project/own-package.js';
import { projectPath } from '../project/paths.js';

/** It leaves the hook's own budget time to end by itself. */
const HOOK_TIMEOUT_S = 90;

/** By their paths from `top`, where the agent is started. */
export function agentFiles(top: string, root: string): [file: string, content: string][] {
  const { start, review, words, runsIn } = ownCommand(root, { from: top, afterInstall: true });
  const dir = projectPath(runsIn, root).replace(/^(?=-)/, './') || '.';
  const hook = { type: 'command', command: `cd "$CLAUDE_PROJECT_DIR" || exit 1; ${start} hook ${shellWord(dir)}` };
  // Yarn 1 would print its banner among the protocol's messages.
  const quiet = words[0] === 'yarn' ? words.toSpliced(-1, 0, '--silent') : words;
  const server = { command: quiet[0], args: [...quiet.slice(1), 'mcp', dir] };
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  const skill = readFileSync(path.join(OWN_ROOT, 'templates/agent/SKILL.md'), 'utf8');
  return [
    ['.claude/settings.json', json({ hooks: { Stop: [{ hooks: [{ ...hook, timeout: HOOK_TIMEOUT_S }] }] } })],
    ['.mcp.json', json({ mcpServers: { 'test-architect': server } })],
    ['.claude/skills/test-architect/SKILL.md', skill.replace(OWN_BIN, () => review)],
  ];
}
