import { expect, test } from 'vitest';
import { parseAmount } from './parse-amount';

test.each([
  ['50000', 50_000],
  [' 1,250,000 ', 1_250_000],
  ['1.1k', 1100],
  ['1.5 M', 1_500_000],
  ['５万', 50_000],
  ['.25', 0.25],
  ['0', 0],
])('reads %j as %d', (text, amount) => {
  expect(parseAmount(text)).toBe(amount);
});

test.each(['', 'lots', '-5', '2,5', '0,150', '1e9', '5kk', '9'.repeat(20)])('refuses %j', (text) => {
  expect(parseAmount(text)).toBeUndefined();
});
