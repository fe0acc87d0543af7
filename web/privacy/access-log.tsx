import { useState } from 'preact/hooks';
import { withQuery } from '../api.ts';
import { momentOf } from '../format.ts';
import { Link } from '../link.tsx';
import { Message } from '../notice.tsx';
import { usePolling } from '../polling.ts';
import { RANGES } from '../timeline/ranges.ts';

interface Access {
  readonly at: string;
  readonly client: string;
  readonly transport: string;
  readonly operation: string;
  readonly start_time: string | null;
  readonly end_time: string | null;
  readonly frame_id: number | null;
  readonly outcome: string;
  readonly calls: number;
}

/** A screenful or two. */
const PAGE = 50;

const moment = (time: string): string => momentOf(Date.parse(time));

function Row({ access }: { readonly access: Access }) {
  const {
    at,
    client,
    transport,
    operation,
    start_time: start,
    end_time: end,
    frame_id: frame,
    outcome,
    calls,
  } = access;
  return (
    <tr>
      <td>{moment(at)}</td>
      <td>
        {client} <span class="muted">{transport !== client && transport}</span>
      </td>
      <td>
        {operation} {calls > 1 && <span class="muted">× {calls} </span>}
        {outcome !== 'ok' && <span class="problem">failed: {outcome}</span>}
      </td>
      <td>
        {(start || end) && `${start ? moment(start) : 'The beginning'} to ${end ? moment(end) : 'then'} `}
        {frame !== null && <Link to={`/frame/${frame}`}>Frame {frame}</Link>}
      </td>
    </tr>
  );
}

/** It is fetched only when asked, as a list that grew by itself would keep a recorded screen changing. */
export function AccessLog() {
  const [{ client, when, offset }, setView] = useState({ client: '', when: 0, offset: 0 });
  const { from, to } = RANGES[when] ?? {};
  // One more than is shown tells whether there are older ones.
  const query = { client: client.trim(), start_time: from, end_time: to, limit: PAGE + 1, offset };
  const { value, error, refresh } = usePolling<Access[]>(withQuery('/page/access-log', query));
  const turn = (by: number) => () => setView({ client, when, offset: offset + by });
  return (
    <section class="panel access-log" aria-label="Access log">
      <h2>Access log</h2>
      <p class="muted">Which client called what, over which time range. Search words are never kept.</p>
      <div class="access-controls">
        <input
          class="control"
          aria-label="Client"
          placeholder="Any client"
          value={client}
          onInput={({ currentTarget }) => setView({ client: currentTarget.value, when, offset: 0 })}
        />
        <select
          class="control"
          aria-label="When"
          onChange={({ currentTarget }) => setView({ client, when: currentTarget.selectedIndex, offset: 0 })}
        >
          {RANGES.map(({ title }) => (
            <option key={title}>{title}</option>
          ))}
        </select>
        <button type="button" class="control" onClick={refresh}>
          Refresh
        </button>
        <button type="button" class="control" disabled={offset === 0} onClick={turn(-PAGE)}>
          Newer
        </button>
        <button type="button" class="control" disabled={!value || value.length <= PAGE} onClick={turn(PAGE)}>
          Older
        </button>
      </div>
      {error && (
        <div class="problem" role="alert">
          <Message text={error} />
        </div>
      )}
      {value?.length === 0 && <p class="muted">No such calls were logged.</p>}
      {value && value.length > 0 && (
        <table>
          <thead>
            <tr class="heading">
              {['Time', 'Client', 'Call', 'About'].map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {value.slice(0, PAGE).map((access) => (
              <Row access={access} />
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
