import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { git } from './history.mjs';

const IDENTITY = ['-c', 'user.name=replay', '-c', 'user.email=replay@example.com'];

/** A repository of its own that reads the clone's objects and installed packages, and writes to neither. */
export function openScratch(clone, { project, omit }) {
  const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'replay-')));
  git(top, ['init', '--quiet', '--template=']);
  const objects = git(clone, ['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
  fs.writeFileSync(path.join(top, '.git/objects/info/alternates'), `${objects}\n`);
  fs.mkdirSync(path.join(top, '.git/info'));
  fs.writeFileSync(path.join(top, '.git/info/exclude'), 'node_modules\n');
  const links = installsUnder(clone).flatMap((dir) => linksTo(dir, clone, top));
  const inSpareIndex = (args, input) =>
    git(top, args, { input, env: { GIT_INDEX_FILE: path.join(top, '.git/spare-index') } });
  const commit = (tree, ...flags) => git(top, [...IDENTITY, 'commit-tree', '--no-gpg-sign', '-m.', ...flags, tree]);

  return {
    top,
    dir: path.join(top, project),

    /** The id of the tree of `revision`, with `files` as they are at `other`, and without what is omitted. */
    tree(revision, files = [], other = revision) {
      inSpareIndex(['read-tree', revision]);
      if (files.length > 0) {
        const flags = ['--pathspec-from-file=-', '--pathspec-file-nul'];
        inSpareIndex(['--literal-pathspecs', 'restore', '--staged', `--source=${other}`, ...flags], files.join('\0'));
      }
      if (omit.length > 0) inSpareIndex(['rm', '-rfq', '--cached', '--ignore-unmatch', '--', ...omit]);
      return inSpareIndex(['write-tree']);
    },

    /** Checks out `tree` as the one commit after `baseTree`, with nothing left of earlier runs. Returns the base commit. */
    checkOut(tree, baseTree = tree) {
      const base = commit(baseTree);
      git(top, ['checkout', '--quiet', '--force', '--detach', commit(tree, '-p', base)]);
      git(top, ['clean', '-ffdxq']);
      for (const { at, to } of links.filter(({ owner }) => fs.existsSync(owner))) {
        fs.mkdirSync(path.dirname(at), { recursive: true });
        fs.symlinkSync(to, at, 'junction');
      }
      return base;
    },

    close: () => fs.rmSync(top, { recursive: true, force: true }),
  };
}

/** The `node_modules` of the root and of each workspace package. Git tracks none of them. */
function installsUnder(clone) {
  return git(clone, ['ls-files', '-z', '--', 'package.json', '*/package.json'])
    .split('\0')
    .filter((file) => file !== '' && !/(^|\/)node_modules\//.test(file))
    .map((file) => path.join(clone, path.dirname(file), 'node_modules'))
    .filter((dir) => fs.existsSync(dir) && git(clone, ['ls-files', '--', dir]) === '');
}

/** One link a package, so that what tools write under `node_modules` lands in the scratch checkout. */
function linksTo(install, clone, top) {
  const inScratch = (file) => path.join(top, path.relative(clone, file));
  const entriesOf = (dir) => fs.readdirSync(dir).map((name) => path.join(dir, name));
  return entriesOf(install)
    .filter((entry) => !path.basename(entry).startsWith('.') || path.basename(entry) === '.bin')
    .flatMap((entry) => (/^[@.]/.test(path.basename(entry)) ? entriesOf(entry) : [entry]))
    .filter((entry) => fs.existsSync(entry))
    .map((entry) => {
      const target = fs.realpathSync(entry);
      // A workspace package has to be the replayed commit's, not the one that the clone has checked out.
      const isOwn = !path
        .relative(clone, target)
        .split(path.sep)
        .some((part) => part === '..' || part === 'node_modules');
      return { at: inScratch(entry), to: isOwn ? inScratch(target) : target, owner: inScratch(path.dirname(install)) };
    });
}
