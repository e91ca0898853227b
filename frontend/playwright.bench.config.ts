// For `make bench`, which prepares the workspaces that the measurements read.
import { defineConfig } from '@playwright/test';
import config from './playwright.config';

export default defineConfig(config, { testMatch: '*.bench.ts', workers: 1, timeout: 240_000 });
