import { render } from '@testing-library/react';
import { expect, test } from 'vitest';
import { Markdown } from './markdown';

const shown = (text: string) => render(<Markdown>{text}</Markdown>).container;
const links = (text: string) =>
  [...shown(text).querySelectorAll('a')].map((link) => link.getAttribute('href'));

test('HTML stays text', () => {
  const html = '<img src="x"> <b>bold</b>';
  expect(shown(html).textContent).toBe(html);
});

test('an image is offered as a link and never loaded', () => {
  const image = '![chart](https://example.com/chart.png)';
  expect(shown(image).querySelector('img')).toBeNull();
  expect(links(image)).toEqual(['https://example.com/chart.png']);
});

test('only http, https and mailto become links', () => {
  const refused = [
    'javascript:void(0)',
    'file:///notes.md',
    'data:text/plain,a',
    '//example.com',
    '#/settings',
    '/rpc',
  ];
  const allowed = ['http://example.com', 'https://example.com', 'mailto:a@example.com'];
  expect(links([...refused, ...allowed].map((url) => `[x](${url})`).join(' '))).toEqual(allowed);
});

test('emphasis works next to Chinese punctuation', () => {
  expect(shown('**注意：**内容').querySelector('strong')?.textContent).toBe('注意：');
});
