import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** Imports run one way: app → features → ui → api → i18n. A layer may name only those in `below`. */
function layer(folder, below) {
  const allowed = below.length > 0 ? `(?!(${below.join('|')})$)` : '';
  const patterns = [
    { regex: `^@/${allowed}`, message: `src/${folder} may import only: ${below.join(', ') || 'itself'}.` },
    { regex: '^\\.\\./', message: 'Keep a folder flat, and reach other layers through their @/ index.' },
  ];
  return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  globalIgnores(['dist', 'wailsjs', 'test-results', 'src/api/api.gen.ts']),
  js.configs.recommended,
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      eqeqeq: ['error', 'smart'],
      'max-lines': ['error', 400],
    },
  },
  {
    files: ['src/**'],
    extends: [reactHooks.configs.flat.recommended],
    // That rule only reports what the React Compiler would skip, and the build does not use it.
    rules: { 'react-hooks/incompatible-library': 'off' },
  },
  layer('app', ['features/[a-z-]+', 'ui', 'api', 'i18n']),
  layer('features', ['ui', 'api', 'i18n']),
  layer('ui', ['api', 'i18n']),
  layer('api', ['i18n']),
  layer('i18n', []),
);
