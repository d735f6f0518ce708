import { killTree } from '../kill-tree.js';

/** When the review is killed outright, nobody else is left to end this process and its workers. */
export function endWithParent(): void {
  if (!process.connected) killTree(process.pid);
  process.on('disconnect', () => killTree(process.pid));
}
