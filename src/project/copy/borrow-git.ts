import fs from 'node:fs';
import path from 'node:path';

/**
 * Gives the copy a repository of its own that reads the original's objects. Tests that ask git
 * about the project get an answer, and nothing they do reaches the user's history or remotes.
 */
export function borrowGit(top: string, copyTop: string): void {
  const from = path.join(top, '.git');
  const to = path.join(copyTop, '.git');
  if (!fs.existsSync(path.join(from, 'objects'))) return;
  fs.mkdirSync(path.join(to, 'objects', 'info'), { recursive: true });
  fs.writeFileSync(path.join(to, 'objects', 'info', 'alternates'), `${path.join(from, 'objects')}\n`);
  for (const name of ['HEAD', 'index', 'packed-refs', 'shallow', 'refs']) {
    if (fs.existsSync(path.join(from, name)))
      fs.cpSync(path.join(from, name), path.join(to, name), { recursive: true, dereference: true });
  }
}
