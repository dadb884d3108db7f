import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

function anthropicEvents(answer) {
  const message = {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    content: [],
    usage: { input_tokens: 1 },
  };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: answer } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}

function chatEvents(answer) {
  const choices = [
    { index: 0, delta: { role: 'assistant', content: answer } },
    { index: 0, delta: {}, finish_reason: 'stop' },
  ];
  return [...choices.map((choice) => JSON.stringify({ choices: [choice] })), '[DONE]'].map(
    (data) => `data: ${data}\n\n`,
  );
}

/** A model provider on loopback that streams `answer`, and keeps the requests it gets. */
export async function mockProvider(answer = 'Understood.') {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const events = request.url.startsWith('/v1/messages') ? anthropicEvents(answer) : chatEvents(answer);
    for (const event of events) response.write(event);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    settings: { SHEAF_ANTHROPIC_URL: url, SHEAF_OPENAI_URL: url },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
