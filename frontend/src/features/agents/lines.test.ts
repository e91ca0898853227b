import { expect, test } from 'vitest';
import { pairsFromLines } from './lines';

test('pairs split at their first separator only', () => {
  expect(pairsFromLines('URL = http://a/?b=c\r\n\nAuthorization: Bearer {secret}\nFLAG')).toEqual({
    URL: 'http://a/?b=c',
    Authorization: 'Bearer {secret}',
    FLAG: '',
  });
});
