import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const notFromNode = 'This code also runs in a web worker. What needs Node belongs in src/node/.';

export default defineConfig(
  globalIgnores(['**/dist/', '**/testdata/', '.cache/']),
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ['e2e/**/*.{js,cjs}'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
  {
    files: ['vscode-extension/media/**/*.js'],
    languageOptions: { sourceType: 'script', globals: { ...globals.browser, acquireVsCodeApi: 'readonly' } },
  },
  { files: ['**/*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['vscode-extension/src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  {
    files: ['vscode-extension/src/**/*.ts'],
    ignores: ['vscode-extension/src/node/**', 'vscode-extension/src/extension.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          paths: builtinModules.map((name) => ({ name, message: notFromNode })),
          // `node:fs`, and also our own src/node/ and `vscode-jsonrpc/node`.
          patterns: [{ regex: '^node:|/node(/|\\.js$|$)', message: notFromNode }],
        },
      ],
      'no-restricted-globals': [
        'error',
        ...['Buffer', 'process', 'require', 'global', 'setImmediate', '__dirname', '__filename'].map((name) => ({ name, message: notFromNode })),
      ],
    },
  },
);
