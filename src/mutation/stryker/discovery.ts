import { spawn } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Rpc from 'vscode-jsonrpc/node';
import { stableHash } from '../../model/stable-hash.js';
import type { LineRange } from '../../model/evidence.js';
import { makeScratchFolder, removeTree } from '../../project/copy/scratch-folder.js';
import { builtModule } from '../../project/own-package.js';

interface Position {
  line: number;
  column: number;
}

/** A mutant as Stryker describes it. Lines and columns count from 1. */
export interface DiscoveredMutant {
  mutatorName: string;
  replacement: string;
  location: { start: Position; end: Position };
}

interface DiscoveryRequest {
  file: string;
  /** It names the dialect, where the file's own ending does not. */
  ending?: string;
  text: string;
  /** The whole file when absent. */
  lines?: LineRange[] | undefined;
}

export interface StrykerDiscovery {
  /** A file that Stryker cannot read is left out, with a notice. */
  discover(requests: DiscoveryRequest[], notices: string[]): Promise<Map<string, DiscoveredMutant[]>>;
  close(): Promise<void>;
}

/** Stryker still lists excluded mutants, but skips compiling them into the code, which is most of its work. */
const STRYKER_MUTATORS = [
  'ArithmeticOperator',
  'ArrayDeclaration',
  'ArrowFunction',
  'AssignmentOperator',
  'BlockStatement',
  'BooleanLiteral',
  'CallExpression',
  'ConditionalExpression',
  'EqualityOperator',
  'LogicalOperator',
  'MethodExpression',
  'ObjectLiteral',
  'OptionalChaining',
  'Regex',
  'StringLiteral',
  'UnaryOperator',
  'UpdateOperator',
];

/** Stryker takes about a second to load, so start it before other work. This module itself is light. */
export function startStrykerDiscovery(signal?: AbortSignal): StrykerDiscovery {
  signal?.throwIfAborted();
  const dir = makeScratchFolder();
  // Stops Babel from looking for settings in the folders above.
  writeFileSync(path.join(dir, 'package.json'), '{}');
  const server = startServer(dir);
  let fileCount = 0;

  async function close(): Promise<void> {
    signal?.removeEventListener('abort', close);
    await server.stop();
    removeTree(dir);
  }
  signal?.addEventListener('abort', close);

  async function ask(requests: DiscoveryRequest[]): Promise<[string, DiscoveredMutant[]][]> {
    // Plain names, since Stryker reads a path as a glob.
    const named = requests.map((request) => ({
      ...request,
      name: `source-${fileCount++}${request.ending ?? path.extname(request.file)}`,
    }));
    for (const { name, text } of named) writeFileSync(path.join(dir, name), text);
    const mutate = named.flatMap(
      ({ name, lines }) => lines?.map(([first, last]) => `${name}:${first}-${last}`) ?? name,
    );
    writeFileSync(
      path.join(dir, 'stryker.conf.json'),
      JSON.stringify({ mutate, plugins: [], mutator: { excludedMutations: STRYKER_MUTATORS } }),
    );
    const { files } = await server
      .call<{ files: Record<string, { mutants: DiscoveredMutant[] }> }>('discover', {})
      .finally(() => named.forEach(({ name }) => rmSync(path.join(dir, name), { force: true })));
    return named.map(({ file, name }) => [file, files[name]?.mutants ?? []]);
  }

  /** One bad file fails a whole request, so a failed request is halved until that file stands alone. */
  async function askAround(requests: DiscoveryRequest[], notices: string[]): Promise<[string, DiscoveredMutant[]][]> {
    try {
      return await ask(requests);
    } catch (error) {
      signal?.throwIfAborted();
      if (requests.length > 1 && server.isAlive()) {
        const half = Math.ceil(requests.length / 2);
        return [
          ...(await askAround(requests.slice(0, half), notices)),
          ...(await askAround(requests.slice(half), notices)),
        ];
      }
      const why = (error as Error).message.split('\n')[0]!.replace(/^.*source-\d+\.\w+: /, '');
      const where = requests.length === 1 ? requests[0]!.file : `${requests.length} files`;
      notices.push(`Stryker made no mutants for ${where}, so only the ts-morph mutants count there: ${why}`);
      return [];
    }
  }

  return { discover: async (requests, notices) => new Map(await askAround(requests, notices)), close };
}

/** Stryker compiles the schema of its options for each request, and never lets one go. */
const REQUESTS_A_PROCESS = 50;

/** For a reviewer that lives long: one process for many reviews, which is asked about each text once. */
export function keepStrykerDiscovery(): { lend(): StrykerDiscovery; close(): Promise<void> } {
  const known = new Map<string, { question: string; mutants: DiscoveredMutant[] }>();
  const questionOf = ({ text, lines }: DiscoveryRequest): string => stableHash(text, JSON.stringify(lines ?? null));
  let started: StrykerDiscovery | undefined;
  let asked = 0;
  const close = async (): Promise<void> => {
    const old = started;
    [started, asked] = [undefined, 0];
    await old?.close();
  };
  const discover: StrykerDiscovery['discover'] = async (requests, notices) => {
    const open = requests.filter((request) => known.get(request.file)?.question !== questionOf(request));
    const found = open.length > 0 ? await (started ??= startStrykerDiscovery()).discover(open, notices) : new Map();
    for (const request of open)
      if (found.has(request.file))
        known.set(request.file, { question: questionOf(request), mutants: found.get(request.file) });
      else known.delete(request.file);
    if (open.length > 0) asked++;
    // Its process may be what failed.
    if (found.size < open.length || asked >= REQUESTS_A_PROCESS) await close();
    return new Map(requests.flatMap(({ file }) => (known.has(file) ? [[file, known.get(file)!.mutants]] : [])));
  };
  return {
    close,
    lend() {
      started ??= startStrykerDiscovery();
      return { discover, close: async () => {} };
    },
  };
}

interface Server {
  /** One call at a time. Rejects with Stryker's own message. */
  call<T>(method: string, params: object): Promise<T>;
  isAlive(): boolean;
  stop(): Promise<void>;
}

type Reply = { result?: unknown; error?: { message: string } };

/** Stryker's mutation server, in a child process that works in `dir`. */
function startServer(dir: string): Server {
  const child = spawn(process.execPath, [builtModule('mutation/stryker/server-process.js'), dir], {
    cwd: dir,
    windowsHide: true,
  });
  let answer: (reply: Reply) => void = () => {};
  let alive = true;
  let log = '';
  // Only the library's framing is used: a call must fail with what the process printed as it died, not with a closed pipe.
  const rpc = createRequire(import.meta.url)('vscode-jsonrpc/node') as typeof Rpc;
  const writer = new rpc.StreamMessageWriter(child.stdin);
  const reader = new rpc.StreamMessageReader(child.stdout);
  // After half a reply, its timer would keep our process alive.
  reader.partialMessageTimeout = 0;
  reader.listen((reply) => answer(reply as Reply));
  child.stderr.on('data', (chunk: Buffer) => (log = (log + chunk.toString()).slice(-4000)));
  const ended = new Promise<Reply>((resolve) => {
    const end = (message: string): void => {
      alive = false;
      resolve({ error: { message } });
    };
    child.once('error', (error) => end(error.message));
    child.once('close', (code, signal) =>
      end(/^\w*Error\b.*/m.exec(log)?.[0] ?? `its process ended with ${signal ?? `exit code ${code}`}`),
    );
  });

  return {
    async call<T>(method: string, params: object) {
      const request: Rpc.RequestMessage = { jsonrpc: '2.0', id: 1, method, params };
      // A write to a dead process fails; its end is reported instead.
      writer.write(request).catch(() => {});
      const reply = await Promise.race([new Promise<Reply>((resolve) => (answer = resolve)), ended]);
      if (reply.error) throw new Error(reply.error.message);
      return reply.result as T;
    },
    isAlive: () => alive,
    async stop() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}
