import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa, execaSync } from 'execa';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { makeScratchFolder, makeTempFolder, removeTree } from '../../src/project/copy/scratch-folder.js';
import { REPO, scratchFolder, writeFiles } from '../support/project.js';

const BUILT = pathToFileURL(path.join(REPO, 'dist/src/project/copy/scratch-folder.js')).href;
const CONTAINER = [
  'unshare',
  ...(process.getuid?.() === 0 ? [] : ['--user', '--map-root-user']),
  '--pid',
  '--fork',
  '--mount-proc',
  '--kill-child',
];
const hasContainers = !execaSync(CONTAINER[0], [...CONTAINER.slice(1), 'true'], { reject: false }).failed;
const DAY_MS = 86_400_000;

function useTemp(temp = scratchFolder()) {
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, temp);
  return temp;
}

/** Another run. It makes a folder, and its main thread is then blocked until `end`, which leaves the folder behind. */
async function otherRun({ within = [], hasMkfifo = true } = {}) {
  const script = `import fs from 'node:fs'; import { makeScratchFolder } from '${BUILT}';
    ${hasMkfifo ? '' : "process.env.PATH = '/nowhere';"} fs.writeSync(1, makeScratchFolder()); fs.readSync(0, Buffer.alloc(1));`;
  const [command, ...args] = [...within, process.execPath, '--input-type=module', '--eval', script];
  const child = execa(command, args, { reject: false });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [folder] = await once(child.stdout, 'data');
  return { child, folder: String(folder), end: () => (child.stdin.end(), child) };
}

const age = (folder, days) => fs.utimesSync(folder, new Date(), new Date(Date.now() - days * DAY_MS));

function outlastsNextRun(folder) {
  removeTree(makeScratchFolder());
  return fs.existsSync(folder);
}

describe.skipIf(process.platform === 'win32').each([true, false])('on one machine (mkfifo: %s)', (hasMkfifo) => {
  it('a folder stays while its owner is suspended, however old, and goes after kill -9', async () => {
    useTemp();
    const { child, folder } = await otherRun({ hasMkfifo });
    child.kill('SIGSTOP');
    age(folder, 30);
    expect(outlastsNextRun(folder)).toBe(true);
    child.kill('SIGKILL');
    await child;
    expect(outlastsNextRun(folder)).toBe(false);
  });
});

describe.skipIf(!hasContainers)('in containers that share a temp folder', () => {
  it('live runs keep their folders, and that of a dead one goes though its process id is in use', async () => {
    const temp = useTemp();
    const own = makeScratchFolder();
    onTestFinished(() => removeTree(own));
    const first = await otherRun({ within: CONTAINER });
    age(first.folder, 30);
    const second = await otherRun({ within: CONTAINER });
    expect([own, first.folder, second.folder].map(outlastsNextRun)).toEqual([true, true, true]);

    await first.end();
    const third = await otherRun({ within: CONTAINER });
    expect(fs.readdirSync(temp).sort()).toEqual(
      [own, second.folder, third.folder].map((folder) => path.basename(folder)).sort(),
    );
  });

  it('without mkfifo, a folder goes only after days of silence', async () => {
    useTemp();
    const { folder, end } = await otherRun({ within: CONTAINER, hasMkfifo: false });
    await otherRun({ within: CONTAINER });
    expect(outlastsNextRun(folder)).toBe(true);
    await end();
    age(folder, 4);
    expect(outlastsNextRun(folder)).toBe(false);
  });
});

it.each([
  [`test-architect-copy-${2 ** 30}-elsewhereABCDE`, 2, true],
  [`test-architect-copy-${process.pid}-elsewhereABCDE`, 4, false],
  [`test-architect-copy-${2 ** 30}-ABCDEF`, 0, true],
  ['photos', 30, true],
])('a folder %s of another host, untouched for %i days, stays: %s', (name, days, stays) => {
  const temp = useTemp();
  writeFiles(temp, { [`${name}/note`]: '' });
  age(path.join(temp, name), days);
  expect(outlastsNextRun(path.join(temp, name))).toBe(stays);
});

it('the owner keeps its folder fresh for other hosts to see, until it removes it', () => {
  useTemp();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const folder = makeScratchFolder();
  vi.advanceTimersByTime(DAY_MS / 24);
  expect(Date.now() - fs.statSync(folder).mtimeMs).toBeLessThan(61_000);
  removeTree(folder);
  expect(vi.getTimerCount()).toBe(0);
});

it.skipIf(process.platform === 'win32')(
  'a temp folder that lies elsewhere, for its short name, goes with its scratch folder',
  () => {
    fs.mkdirSync(useTemp(path.join(scratchFolder(), 'folders'.repeat(4))));
    const scratch = makeScratchFolder();
    const temp = makeTempFolder(scratch);
    const whileHeld = fs.existsSync(temp);
    removeTree(scratch);
    expect([temp.length < 30, whileHeld, fs.existsSync(path.dirname(temp))]).toEqual([true, true, false]);
  },
);

it('says so when the temp folder is missing', () => {
  const missing = useTemp(path.join(scratchFolder(), 'missing'));
  expect(makeScratchFolder).toThrow(`Cannot write a copy of the project in ${missing} (ENOENT).`);
});
