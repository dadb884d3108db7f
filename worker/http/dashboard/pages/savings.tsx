import { counted } from '../../../core/counts';
import { DAY_MS, dayOf } from '../../../core/days';
import { dollars, type LedgerReport, type Line, type LineReport } from '../../../core/ledger';
import { DayChart, type Series } from '../charts/days';
import type { Page } from '../layout';
import { Card, compact, Empty, Table, Tabs, Tag, type View } from '../parts';
import type { Visit } from '../visit';

const NAMES: Record<Line, string> = { proxy: 'Proxy', memory: 'Memory', code: 'Code' };
const PERIODS = [
  { key: '7', name: 'The last 7 days', days: 7 },
  { key: '30', name: 'The last 30 days', days: 30 },
  { key: 'all', name: 'All time', days: undefined },
] as const;
const [WEEK, USUAL_PERIOD] = PERIODS;
/** An import may bring any date, and a chart has room for only so many bars. */
const MOST_BARS = 1000;

const dayBefore = (days: number): string => dayOf(Date.now() - days * DAY_MS);
const isUsed = ({ requests, summariser }: LineReport): boolean => requests + summariser > 0;

function Amount({ amount, shown, unit }: { amount: number; shown: string; unit: string }): View {
  return (
    <strong class={amount < 0 ? 'loss' : ''}>
      {shown}{' '}
      <small>
        {unit} {amount < 0 ? 'lost' : 'saved'}
      </small>
    </strong>
  );
}

/** Folding a conversation can save tokens yet cost money, so each is a headline of its own. */
function Figure({ line, report }: { line: Line; report: LineReport }): View {
  const { savedTokens, savedUsd, savedCo2Grams, requests, estimatedPrices } = report;
  const uses = line === 'proxy' ? counted(requests, 'request') : counted(requests, 'reply', 'replies');
  return (
    <div class="figure">
      <span class={`key ${line}`}>{NAMES[line]}</span>
      <Amount amount={savedTokens} shown={compact(Math.abs(savedTokens))} unit="tokens" />
      {savedUsd !== null && (
        <Amount amount={savedUsd} shown={dollars(savedUsd)} unit={estimatedPrices > 0 ? 'or so' : ''} />
      )}
      <span class="quiet">
        {uses} · {compact(Math.abs(savedCo2Grams))} g CO₂ {savedCo2Grams < 0 ? 'added' : 'saved'}
      </span>
    </div>
  );
}

function Savings(props: { ledger: LedgerReport; days: string[]; lines: Line[]; title: string }): View {
  const { ledger, days, lines, title } = props;
  const byDay = new Map(ledger.days.map((entry) => [entry.day, entry]));
  const series = lines.map(
    (line): Series => ({
      name: NAMES[line],
      tone: line,
      values: days.map((day) => byDay.get(day)?.[line].savedTokens ?? 0),
    }),
  );
  return (
    <>
      <div class="figures">
        {lines.map((line) => (
          <Figure line={line} report={ledger[line]} />
        ))}
      </div>
      <DayChart title={title} days={days} series={series} />
    </>
  );
}

function Basis({ report: { requests, estimatedRequests } }: { report: LineReport }): View {
  if (estimatedRequests === 0) return <Tag tone="good">measured</Tag>;
  return <Tag tone="warn">{estimatedRequests < requests ? 'partly estimated' : 'estimated'}</Tag>;
}

function Caveats({ report }: { report: LineReport }): View | null {
  const { requests, estimatedRequests, unpricedRequests, estimatedPrices } = report;
  if (estimatedRequests + unpricedRequests + estimatedPrices === 0) return null;
  const share = (count: number): string => `${count.toLocaleString('en')} of ${counted(requests, 'request')}`;
  return (
    <p role="note">
      {estimatedRequests > 0 &&
        `The provider reported no usage for ${share(estimatedRequests)}, so those are estimated. `}
      {unpricedRequests > 0 &&
        `The model has no known price for ${share(unpricedRequests)}, so no money is counted for those. `}
      {estimatedPrices > 0 &&
        `The price of ${counted(estimatedPrices, 'call')} is estimated from another version of the model.`}
    </p>
  );
}

export async function savingsPage({ ask, href, query }: Visit): Promise<Page> {
  const period = PERIODS.find(({ key }) => key === query.period) ?? USUAL_PERIOD;
  const ledger = await ask<LedgerReport>('/ledger', { since: period.days && dayBefore(period.days - 1) });
  const age = Math.ceil((Date.now() - Date.parse(ledger.days[0]?.day ?? dayBefore(0))) / DAY_MS);
  const length = period.days ?? Math.min(Math.max(age, WEEK.days), MOST_BARS);
  const days = Array.from({ length }, (_, at) => dayBefore(length - 1 - at));
  const rows = ledger.days
    .toReversed()
    .map(({ day, proxy, memory, code }) => [
      day,
      ...[proxy, memory, code].map(({ savedTokens }) => (
        <span class={savedTokens < 0 ? 'loss' : ''}>{savedTokens.toLocaleString('en')}</span>
      )),
    ]);
  const tabs = PERIODS.map(({ key, name }) => ({
    name,
    href: href('', { period: key }),
    isCurrent: key === period.key,
  }));
  const body = (
    <>
      <Tabs label="Period" tabs={tabs} />
      <div class="columns">
        <Card title="At the proxy" aside={<Basis report={ledger.proxy} />}>
          <Caveats report={ledger.proxy} />
          {isUsed(ledger.proxy) ? (
            <Savings
              ledger={ledger}
              days={days}
              lines={['proxy']}
              title="Tokens saved at the proxy, by day"
            />
          ) : (
            <Empty title="No request has come through the proxy">
              Give an SDK the base URL from <a href={href('setup')}>Set-up</a>.
            </Empty>
          )}
          <p class="quiet">What clients sent, less what was forwarded and what the summariser spent.</p>
        </Card>
        <Card title="By the tools" aside={<Tag tone="warn">estimated</Tag>}>
          {isUsed(ledger.memory) || isUsed(ledger.code) ? (
            <Savings
              ledger={ledger}
              days={days}
              lines={['code', 'memory']}
              title="Estimated tokens saved by the tools, by day"
            />
          ) : (
            <Empty title="No tool has been called">
              Run <code>sheaf install</code>, then ask your agent about the code.
            </Empty>
          )}
          <p class="quiet">
            The files and sessions that replies stood for, less the replies.
            {ledger.pricedAs && ` They are priced as input to ${ledger.pricedAs}.`}
          </p>
        </Card>
      </div>
      {rows.length > 0 && (
        <Card title="Tokens saved by day">
          <Table head={['Day (UTC)', 'Proxy', 'Memory, estimated', 'Code, estimated']} rows={rows} />
        </Card>
      )}
      <p class="quiet">
        The three figures are never added together. CO₂ is an estimate, at {ledger.co2GramsPer1000Tokens} g
        per 1,000 tokens.
      </p>
    </>
  );
  const lead = `${period.name}, from ${days[0]} to ${days.at(-1)} in UTC.`;
  return { title: 'Savings', section: '', lead, body };
}
