import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    testTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/oracle/**'], isolate: false },
      },
      { extends: true, test: { name: 'oracle', include: ['test/oracle/**/*.test.ts'], fileParallelism: false } },
    ],
  },
});
