import { afterAll, vi } from 'vitest';

// `unstubEnvs` acts only as a test starts, which is too late for the next file's `beforeAll`.
afterAll(() => void vi.unstubAllEnvs());
