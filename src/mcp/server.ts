// A Model Context Protocol server on stdio.
import { once } from 'node:events';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { OWN_VERSION } from '../project/own-package.js';
import type { ReviewOptions } from '../review/options.js';
import { openTools, type Tools } from './tools.js';

const INSTRUCTIONS =
  'Finds the bugs that the tests would miss, by making small edits (mutants) in a disposable copy and running the tests. ' +
  'After writing code or tests, call `review`. Close a gap with a test, never by editing the code to suit a mutant. ' +
  'An answer that starts with PARTIAL is unfinished: make the same call again.';

const files = z
  .array(z.string())
  .optional()
  .describe("Sources or test files, by their paths from the project's folder");
const since = z
  .string()
  .regex(/^[^-]/)
  .optional()
  .describe('Only what changed since this git ref. "HEAD" is the uncommitted change');
const depth = z.enum(['quick', 'standard', 'full']).optional().describe('How much is mutated. Default: standard');
const mutant = z.string().describe('The id of a mutant');
const budget_seconds = z.number().min(0).max(3600).default(45).describe('How long to wait for the answer');
const READS = { readOnlyHint: true, openWorldHint: false };

function createServer(tools: Tools): McpServer {
  const server = new McpServer({ name: 'test-architect', version: OWN_VERSION }, { instructions: INSTRUCTIONS });
  const answer = async (text: Promise<string> | string) => ({ content: [{ type: 'text' as const, text: await text }] });
  server.registerTool(
    'review',
    {
      description:
        'Review the tests of some files, of a change, or of the whole project. Gives a decision and the gaps.',
      inputSchema: z.strictObject({ files, since, depth, budget_seconds }),
      annotations: READS,
    },
    ({ budget_seconds, ...scope }) => answer(tools.review(scope, budget_seconds * 1000)),
  );
  server.registerTool(
    'list_gaps',
    {
      description: 'List the uncaught mutants by file and line. Reviews first if the files have changed.',
      inputSchema: z.strictObject({ files, budget_seconds }),
      annotations: READS,
    },
    ({ files = [], budget_seconds }) => answer(tools.listGaps(files, budget_seconds * 1000)),
  );
  server.registerTool(
    'recheck_mutant',
    {
      description: 'Say whether the tests catch one mutant now.',
      inputSchema: z.strictObject({ mutant, budget_seconds }),
      annotations: READS,
    },
    ({ mutant, budget_seconds }) => answer(tools.review({ mutant }, budget_seconds * 1000)),
  );
  server.registerTool(
    'suggest_tests',
    {
      description:
        "Find verified tests for uncaught mutants. They pin today's behaviour, so check each expected value.",
      inputSchema: z.strictObject({
        ...{ files, since, budget_seconds },
        mutant: mutant.optional(),
        write: z.boolean().default(false).describe('Add the test files to the project. No file is overwritten'),
      }),
      annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
    },
    ({ budget_seconds, write, ...scope }) => answer(tools.suggest(scope, write, budget_seconds * 1000)),
  );
  server.registerTool(
    'explain',
    {
      description: 'Describe a mutant or an issue of the last review, or a rule, criterion or auto-fail.',
      inputSchema: z.strictObject({ id: z.string() }),
      annotations: READS,
    },
    ({ id }) => answer(tools.explain(id)),
  );
  return server;
}

/** Serves until the client closes its end, or the signal aborts. */
export async function serve(root: string, options: ReviewOptions, signal: AbortSignal): Promise<void> {
  // A config file may log, and stdout belongs to the protocol.
  globalThis.console = new console.Console(process.stderr);
  const tools = openTools(root, options);
  const handle = serveStdio(() => createServer(tools));
  await Promise.race([once(process.stdin, 'end'), once(process.stdin, 'close'), once(signal, 'abort')]);
  await tools.close();
  await handle.close();
}
