import { execa } from 'execa';
import { expect, test } from 'vitest';
import { nodeProblem } from '../../src/model/node-version.js';
import { CLI } from '../support/project.js';

test('knows the versions of Node that can require an ES module', () => {
  const versions = ['18.20.8', '20.18.3', '20.19.0', '21.7.3', '22.0.0', '22.11.0', '22.12.0', '23.0.0', '24.1.0'];
  expect(versions.filter((version) => nodeProblem(version) === null)).toEqual([
    '20.19.0',
    '22.12.0',
    '23.0.0',
    '24.1.0',
  ]);
});

test('the command says which Node it needs, and gives no verdict', async () => {
  const older = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "22.11.0" })';
  const { exitCode, stderr } = await execa(process.execPath, ['--import', older, CLI], { reject: false });
  expect({ exitCode, stderr }).toEqual({
    exitCode: 2,
    stderr: expect.stringMatching(/Node 22\.11\.0.*22\.12 or later/),
  });
});
