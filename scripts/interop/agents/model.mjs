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

// nextTool takes the first ready issue from claim to close over MCP, with arguments as real models write them.
function nextTool(outputs) {
  const found = (step, pattern) => find(outputs[step].replaceAll('\\', ''), pattern)[0];
  const id = () => found(1, /"id":"(t-\w+)"/);
  return [
    () => ({ tool: 'prime', args: {} }),
    () => ({ tool: 'ready', args: { limit: 5, assignee: '', wait_for_previous: true } }),
    () => ({ tool: 'claim', args: { id: id(), lease: '' } }),
    () => ({ tool: 'phase_last_verdict', args: { id: id() } }),
    () => ({ tool: 'close', args: { id: id(), claim: found(2, /"token":"(\w+)"/), reason: 'Over MCP' } }),
  ][outputs.length]?.();
}

// nextStep returns a shell command or a call of an MCP tool, and nothing once the model is done.
function nextStep(prompt, outputs) {
  if (prompt.includes('with the crumbs tools')) return nextTool(outputs);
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
    shell: (cmd) => ({ name: 'exec_command', args: { cmd, login: false } }),
    mcp: (tool) => ({ name: tool, namespace: 'mcp__crumbs' }),
    write: (call, id) => [
      {
        type: 'response.output_item.done',
        item: call
          ? { type: 'function_call', call_id: id, name: call.name, namespace: call.namespace, arguments: JSON.stringify(call.args) }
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
    shell: (command) => ({ name: 'bash', args: { command, description: 'Next step' } }),
    mcp: (tool) => ({ name: `crumbs_${tool}` }),
    write: (call, id) => [
      {
        id,
        choices: [{
          index: 0,
          delta: call
            ? { tool_calls: [{ index: 0, id, type: 'function', function: { name: call.name, arguments: JSON.stringify(call.args) } }] }
            : { content: 'Done.' },
          finish_reason: call ? 'tool_calls' : 'stop',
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
    shell: (command) => ({ name: 'run_shell_command', args: { command } }),
    mcp: (tool) => ({ name: `mcp_crumbs_${tool}` }),
    write: (call) => [{
      candidates: [{
        content: { role: 'model', parts: [call ? { functionCall: call } : { text: 'Done.' }] },
        finishReason: 'STOP',
      }],
      usageMetadata: {
        promptTokenCount: used.input, cachedContentTokenCount: used.cached,
        candidatesTokenCount: used.output - used.reasoning, thoughtsTokenCount: used.reasoning, totalTokenCount: used.total,
      },
    }],
  },
];

// The model lists the issue of each reply that it gave, which for a probe is undefined, all that it could not answer,
// and the outputs in the last request.
export async function startModel() {
  const model = { replies: [], errors: [], outputs: [] };
  const server = createServer(async (request, response) => {
    try {
      const api = apis.find(({ path }) => path.test(request.url));
      if (!api) throw new Error(`no API is at ${request.method} ${request.url}`);
      const [prompt, outputs] = api.read(await json(request));
      const step = nextStep(prompt, outputs);
      model.outputs = outputs;
      const events = api.write(step && (step.tool ? { ...api.mcp(step.tool), args: step.args } : api.shell(step)), `call_${model.replies.length}`);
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
