import type { LedgerReport, Line, LineReport } from '../../../core/ledger';
import { DayChart, type Series } from '../charts/days';
import type { Page } from '../layout';
import { Card, compact, counted, Empty, Table, Tag, type View } from '../parts';
import type { Visit } from '../visit';

const DAYS_SHOWN = 21;
const DAY_MS = 86_400_000;
const NAMES: Record<Line, string> = { proxy: 'Proxy', memory: 'Memory', code: 'Code' };
const MONEY = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', signDisplay: 'negative' });

function Figure({ line, report }: { line: Line; report: LineReport }): View {
  const { savedTokens, savedUsd, savedCo2Grams, requests, estimatedPrices } = report;
  const details = [
    savedUsd !== null && `${MONEY.format(savedUsd)}${estimatedPrices > 0 ? ' at estimated prices' : ''}`,
    `${compact(savedCo2Grams)} g CO₂`,
    counted(requests, 'request'),
  ];
  return (
    <div class="figure">
      <span class={`key ${line}`}>{NAMES[line]}</span>
      <strong class={savedTokens < 0 ? 'loss' : ''}>
        {compact(Math.abs(savedTokens))} <small>tokens {savedTokens < 0 ? 'added' : 'saved'}</small>
      </strong>
      <span class="quiet">{details.filter(Boolean).join(' · ')}</span>
    </div>
  );
}

function Savings({ ledger, lines, title }: { ledger: LedgerReport; lines: Line[]; title: string }): View {
  const days = Array.from({ length: DAYS_SHOWN }, (_, at) =>
    new Date(Date.now() - (DAYS_SHOWN - 1 - at) * DAY_MS).toISOString().slice(0, 10),
  );
  const series = lines.map(
    (line): Series => ({
      name: NAMES[line],
      tone: line,
      values: days.map((day) => ledger.days.find((entry) => entry.day === day)?.[line].savedTokens ?? 0),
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

export async function savingsPage({ ask, href }: Visit): Promise<Page> {
  const ledger = await ask<LedgerReport>('/ledger');
  const rows = ledger.days
    .toReversed()
    .map(({ day, proxy, memory, code }) => [
      day,
      ...[proxy, memory, code].map(({ savedTokens }) => savedTokens.toLocaleString('en')),
    ]);
  const body = (
    <>
      <div class="columns">
        <Card title="At the proxy" aside={<Tag tone="good">measured</Tag>}>
          {ledger.proxy.requests > 0 ? (
            <Savings ledger={ledger} lines={['proxy']} title="Tokens saved at the proxy, by day" />
          ) : (
            <Empty title="No request has come through the proxy">
              Give an SDK the base URL from <a href={href('setup')}>Set-up</a>.
            </Empty>
          )}
          <p class="quiet">What clients sent, less what was forwarded and what the summariser spent.</p>
        </Card>
        <Card title="By the tools" aside={<Tag tone="warn">estimated</Tag>}>
          {ledger.memory.requests + ledger.code.requests > 0 ? (
            <Savings
              ledger={ledger}
              lines={['code', 'memory']}
              title="Estimated tokens saved by the tools, by day"
            />
          ) : (
            <Empty title="No tool has been called">
              Run <code>sheaf install</code>, then ask your agent about the code.
            </Empty>
          )}
          <p class="quiet">The files and sessions that replies stood for, less the replies.</p>
        </Card>
      </div>
      {rows.length > 0 && (
        <Card title="Tokens saved by day">
          <Table
            head={['Day (UTC)', 'Proxy, measured', 'Memory, estimated', 'Code, estimated']}
            rows={rows}
          />
        </Card>
      )}
    </>
  );
  const lead = `Measured and estimated figures are never added together. CO₂ is an estimate, at ${ledger.co2GramsPer1000Tokens} g per 1,000 tokens.`;
  return { title: 'Savings', section: '', lead, body };
}
