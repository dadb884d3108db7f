type Said = [role: 'user' | 'assistant', text: string];

export function jsonLines(records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export function plainTranscript(...turns: Said[]): string {
  return jsonLines(turns.map(([role, content]) => ({ role, content })));
}

/** Records as Claude Code writes them. `fields` go into each. */
export function claudeTranscript(session: string, turns: Said[], fields: object = {}): string {
  return jsonLines(
    turns.map(([role, text]) => ({
      type: role,
      sessionId: session,
      uuid: crypto.randomUUID(),
      message:
        role === 'user'
          ? { role, content: text }
          : { role, id: crypto.randomUUID(), content: [{ type: 'text', text }] },
      ...fields,
    })),
  );
}
