import type { Child } from 'hono/jsx';
import { counted } from '../../../core/counts';
import { SheafError } from '../../../core/errors';
import { type Memory, shortId } from '../../../core/memory';
import type { Inserted, InsertedRecord } from '../../../core/proxy';
import type { ListedSession } from '../../../core/sessions';
import { readSummary } from '../../../memory/summaries/layout';
import { LISTED_INSERTIONS } from '../../../service/insertions';
import type { Page } from '../layout';
import { Card, Tag, type View, When } from '../parts';
import { Markdown, Message } from '../prose';
import { orMissing, type Visit } from '../visit';
import { commandOf } from './records';
import { Facts, titleOf } from './sessions';

const PASSAGES_PER_PAGE = 300;
const UNKNOWN = 'You have no such session in this project. It may have been forgotten, or be a teammate’s.';

const EXTENTS: Record<InsertedRecord['extent'], string> = {
  whole: 'sent whole',
  part: 'only this part was sent',
  reworded: 'sent with other words of its session',
  unknown: 'which part was sent is not known',
  gone: 'forgotten, or no longer shared',
};

type Turn = [Memory, ...Memory[]];

/** A long turn is stored as several passages. */
function turnsOf(passages: Memory[]): Turn[] {
  const turns: Turn[] = [];
  for (const passage of passages) {
    const last = turns.at(-1);
    if (last && passage.details.continues && last[0].speaker === passage.speaker) last.push(passage);
    else turns.push([passage]);
  }
  return turns;
}

/** What people type is shown as they typed it. Only a model's answer is Markdown. */
function Said({ turn, visit }: { turn: Turn; visit: Visit }): View {
  const [first] = turn;
  const isUser = (first.details.role ?? first.speaker) === 'user';
  const text = turn.map((passage) => passage.text).join('\n');
  const files = turn.flatMap((passage) => passage.files);
  const command = commandOf(first);
  return (
    <li class={isUser ? 'user' : 'assistant'}>
      <div class="meta">
        <strong>{command ? 'command' : first.speaker}</strong>
        <When at={first.saidAt} />
        {turn.map(({ id }) => (
          <a href={visit.href('record', { id })}>{shortId(id)}</a>
        ))}
      </div>
      {command ?? (isUser ? <p class="text">{text}</p> : <Markdown text={text} />)}
      {files.length > 0 && <p class="quiet">Edited {files.join(', ')}</p>}
    </li>
  );
}

function Summary({ text }: { text: string }): View {
  const sections = [...Map.groupBy(readSummary(text), ({ section }) => section)];
  return (
    <dl class="summary">
      {sections.map(([section, items]) => [
        <dt>{section}</dt>,
        ...items.map((item) => (
          <dd>
            <Message text={item.text} />
          </dd>
        )),
      ])}
    </dl>
  );
}

function sentOf({ kind, records, text }: Inserted, visit: Visit): Child {
  if (!records)
    return <p>{kind === 'summary' && !text ? 'A summary, in place of the earlier turns.' : text}</p>;
  return records.map((record) => (
    <div>
      <p class="text sent">{record.text}</p>
      <p class="quiet">
        {record.extent === 'gone' ? (
          shortId(record.id)
        ) : (
          <a href={visit.href('record', { id: record.id })}>
            {record.source}, {shortId(record.id)}
          </a>
        )}
        : {EXTENTS[record.extent]}
      </p>
    </div>
  ));
}

function Insertions({ insertions, visit }: { insertions: Inserted[]; visit: Visit }): View {
  if (insertions.length === 0) return <p class="quiet">Sheaf added nothing to this session unasked.</p>;
  return (
    <>
      {insertions.length === LISTED_INSERTIONS && (
        <a href={visit.here({ before: insertions.at(-1)?.at })}>Earlier</a>
      )}
      <ul class="records">
        {insertions.toReversed().map((insertion) => (
          <li>
            {sentOf(insertion, visit)}
            <div class="meta">
              <Tag>{insertion.kind}</Tag>
              <span>{insertion.turn > 0 ? `prompt ${insertion.turn}, by the proxy` : 'by a hook'}</span>
              <span>{counted(insertion.tokens, 'token')}</span>
              <When at={insertion.at} />
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}

export async function sessionPage(visit: Visit): Promise<Page> {
  const { ask, offset: after, query } = visit;
  const { id, before } = query;
  const [session] = id
    ? (await orMissing(ask<{ sessions: ListedSession[] }>('/sessions', { id }), UNKNOWN)).sessions
    : [];
  if (!session) throw new SheafError('not_found', UNKNOWN);
  const path = `/sessions/${encodeURIComponent(session.id)}`;
  const [{ insertions }, { passages }] = await Promise.all([
    ask<{ insertions: Inserted[] }>(`${path}/insertions`, { before: Number(before) }),
    ask<{ passages: Memory[] }>(`${path}/passages`, { after, limit: PASSAGES_PER_PAGE + 1 }),
  ]);
  const shown = passages.slice(0, PASSAGES_PER_PAGE);
  const { summary } = session;
  const body = (
    <>
      <Facts session={session} />
      <Card
        title="Summary"
        aside={summary && <a href={visit.href('record', { id: summary.id })}>{summary.id}</a>}
      >
        {summary ? (
          <Summary text={summary.text} />
        ) : (
          <p class="quiet">A session is summarised when it ends, or goes idle.</p>
        )}
      </Card>
      <div class="beside">
        <Card title="Injected">
          <Insertions insertions={insertions} visit={visit} />
        </Card>
        <Card title="Conversation">
          {after > 0 && <a href={visit.here({ offset: 0 })}>From the start</a>}
          {shown.length === 0 && <p class="quiet">Nothing of it is stored.</p>}
          <ul class="turns">
            {turnsOf(shown).map((turn) => (
              <Said turn={turn} visit={visit} />
            ))}
          </ul>
          {passages.length > shown.length && (
            <a href={visit.here({ offset: shown.at(-1)?.position ?? 0 })}>Read on</a>
          )}
        </Card>
      </div>
    </>
  );
  return { title: titleOf(session), section: 'sessions', body };
}
