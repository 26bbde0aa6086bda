// Each title must come out of the real renderers as the text that went in.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { JSDOM } from 'jsdom';

const titles = [
  'Say "hi" [now] {ok} (yes) | no', 'x"]; evil["y"] --> z', 'Two\nlines\r\nand\ttab', 'ends in a backslash \\', '\\N \\G \\l',
  '<b>bold</b> <img src=x> &amp; &#65; #35; #quot;', '`code` **bold** _it_ [a](b) www.example.com', '$$x^2$$ fa:fa-car',
  '%%{init: {"theme":"dark"}}%%', 'set direction TB now', 'style a:b#c; classDef end', 'Crème 日本語',
];
const run = (program, args, input) => execFileSync(program, args, { encoding: 'utf8', input });
run('cr', ['create', '--id', 't-g', '--type', 'feature', 'Awkward titles']);
titles.forEach((title, i) => {
  const issue = { id: `t-g.${i}`, title, parent: 't-g', created_at: '2027-01-01T00:00:00Z', updated_at: '2027-01-01T00:00:00Z' };
  writeFileSync('.crumbs/issues.jsonl', JSON.stringify(issue) + '\n', { flag: 'a' });
  if (i % 3) run('cr', ['dep', 'add', `t-g.${i}`, `t-g.${i - 1}`, '--type', i === 5 ? 'relates_to' : 'blocks']);
});
run('cr', ['close', 't-g.0']);
run('cr', ['claim', 't-g.3']);
const squeeze = (texts) => texts.map((text) => text.replace(/[\s\u2060]/g, '')).sort();
const wanted = squeeze(['t-gAwkward titles', ...titles.map((title, i) => `t-g.${i}${title}`)]);

const dot = run('cr', ['graph', 't-g', '--format', 'dot']);
const drawn = JSON.parse(run('dot', ['-Tjson'], dot));
assert.deepEqual(squeeze(drawn.objects.map((node) => node._ldraw_.map((op) => op.text ?? '').join(''))), wanted);
if (process.env.PICTURES) run('dot', ['-Tpng', '-o', `${process.env.PICTURES}/graph.png`], dot);
console.log('ok  Graphviz');

// jsdom lays nothing out, so every box gets one size. The labels are still Mermaid's own.
const { window } = new JSDOM('<body></body>', { pretendToBeVisual: true });
window.SVGElement.prototype.getBBox = () => ({ x: 0, y: 0, width: 200, height: 60 });
window.HTMLCanvasElement.prototype.getContext = () => null;
Object.assign(globalThis, { window, document: window.document, CSSStyleSheet: window.CSSStyleSheet });
const { default: mermaid } = await import('mermaid');
const source = run('cr', ['graph', 't-g']);
assert.deepEqual((await mermaid.parse(source)).config, {});
document.body.innerHTML = (await mermaid.render('graph', source)).svg;
assert.deepEqual(squeeze([...document.querySelectorAll('.node')].map((label) => label.textContent)), wanted);
assert.equal(document.querySelectorAll('.node :is(a, b, i, em, strong, code, img, image, math)').length, 0);
assert.equal(document.querySelectorAll('.flowchart-link').length, drawn.edges.length);
console.log('ok  Mermaid');
