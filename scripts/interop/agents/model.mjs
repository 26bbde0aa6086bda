// A scripted model behind three vendors' APIs. All that it knows is the prompt and what its commands printed.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

// Every reply uses this much. The cached tokens are part of the input, and the reasoning part of the output.
export const used = { input: 1000, cached: 400, output: 50, reasoning: 20, total: 1050 };

function find(prompt, pattern) {
  const found = prompt.match(pattern);
  if (!found) throw new Error(`the prompt has nothing like ${pattern}:\n${prompt}`);
  return found.slice(1);
}

// nextCommand returns nothing once the model is done.
function nextCommand(prompt, outputs) {
  const [resultFile] = find(prompt, /to the file `([^`]+)` in the folder where you started/);
  const report = (result) => `echo '${JSON.stringify(result)}' >${resultFile}`;
  if (prompt.includes('Write {} to the file')) return [report({})][outputs.length];

  const [file, what] = find(prompt, /^Make `(\S+)` hold (.*)\.$/m);
  if (prompt.includes('You are reviewing')) {
    const [show] = find(prompt, /read it with `([^`]+)`/);
    const verdict = outputs[0]?.includes(`+++ b/${file}`) ? 'approved' : 'needs_changes';
    return [show, report({ verdict, summary: `Looked for ${file} in the change` })][outputs.length];
  }
  const [quoted] = find(what, /`(\S+)`/);
  const [create] = find(prompt, /other work that you notice with `(cr create) /);
  return [
    what.endsWith('in capitals') ? `tr a-z A-Z <${quoted} >${file}` : `echo ${quoted} >${file}`,
    `${create} 'Document ${file}'`,
    report({ summary: `Wrote ${file}` }),
  ][outputs.length];
}

const texts = (content) => (typeof content === 'string' ? [content] : content.map((part) => part.text ?? ''));
const said = (messages) => messages.filter((m) => m.role === 'user').flatMap((m) => texts(m.content ?? m.parts)).join('\n');

// Each API reads the prompt and the commands' outputs from a request, and writes a reply as events.
const apis = [
  {
    path: /^\/v1\/responses$/,
    read: ({ input }) => [said(input), input.filter((item) => item.type === 'function_call_output').map((item) => JSON.stringify(item.output))],
    write: (cmd, id) => [
      {
        type: 'response.output_item.done',
        item: cmd
          ? { type: 'function_call', call_id: id, name: 'exec_command', arguments: JSON.stringify({ cmd, login: false }) }
          : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] },
      },
      {
        type: 'response.completed',
        response: {
          id,
          usage: {
            input_tokens: used.input, input_tokens_details: { cached_tokens: used.cached },
            output_tokens: used.output, output_tokens_details: { reasoning_tokens: used.reasoning }, total_tokens: used.total,
          },
        },
      },
    ],
  },
  {
    path: /^\/v1\/chat\/completions$/,
    read: ({ messages }) => [said(messages), messages.filter((m) => m.role === 'tool').map((m) => JSON.stringify(m.content))],
    write: (command, id) => [
      {
        id,
        choices: [{
          index: 0,
          delta: command
            ? { tool_calls: [{ index: 0, id, type: 'function', function: { name: 'bash', arguments: JSON.stringify({ command, description: 'Next step' }) } }] }
            : { content: 'Done.' },
          finish_reason: command ? 'tool_calls' : 'stop',
        }],
        usage: {
          prompt_tokens: used.input, prompt_tokens_details: { cached_tokens: used.cached },
          completion_tokens: used.output, completion_tokens_details: { reasoning_tokens: used.reasoning }, total_tokens: used.total,
        },
      },
      '[DONE]',
    ],
  },
  {
    path: /:streamGenerateContent\?alt=sse$/,
    read: ({ contents }) => [said(contents), contents.flatMap((m) => m.parts).filter((part) => part.functionResponse).map((part) => JSON.stringify(part))],
    write: (command) => [{
      candidates: [{
        content: { role: 'model', parts: [command ? { functionCall: { name: 'run_shell_command', args: { command } } } : { text: 'Done.' }] },
        finishReason: 'STOP',
      }],
      usageMetadata: {
        promptTokenCount: used.input, cachedContentTokenCount: used.cached,
        candidatesTokenCount: used.output - used.reasoning, thoughtsTokenCount: used.reasoning, totalTokenCount: used.total,
      },
    }],
  },
];

// The model lists the issue of each reply that it gave, which for a probe is undefined, and all that it could not answer.
export async function startModel() {
  const model = { replies: [], errors: [] };
  const server = createServer(async (request, response) => {
    try {
      const api = apis.find(({ path }) => path.test(request.url));
      if (!api) throw new Error(`no API is at ${request.method} ${request.url}`);
      const [prompt, outputs] = api.read(await json(request));
      const events = api.write(nextCommand(prompt, outputs), `call_${model.replies.length}`);
      model.replies.push(prompt.match(/^# (t-\w+): /m)?.[1]);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join(''));
    } catch (error) {
      model.errors.push(error.message);
      response.writeHead(400).end();
    }
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
