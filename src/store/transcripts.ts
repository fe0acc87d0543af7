import type { Transcript } from '../domain/notes.ts';
import { excerpt } from '../domain/search/excerpt.ts';
import { fold } from '../domain/search/fold.ts';
import { filterOf, fitsLength, type Page, type SearchRequest } from '../domain/search/hit.ts';
import { occursIn, termsOf } from '../domain/search/query.ts';
import type { Database } from './database.ts';
import { indexTokens, termsExpression } from './index-tokens.ts';
import { taggedWith, tagsOf } from './tags.ts';

/** Past the page, counting stops here. */
const COUNTED = 1000;

export function addTranscript(
  db: Database,
  { at, device, engine, text }: Omit<Transcript, 'id' | 'tags'>,
): number {
  const id = db.run('INSERT INTO transcripts VALUES (NULL, ?, ?, ?, ?)', at, device, engine, text);
  db.run(
    'INSERT INTO transcript_words (rowid, tokens) VALUES (?, ?)',
    id,
    [...new Set(indexTokens('text', text))].join(' '),
  );
  return id;
}

export function findTranscripts(db: Database, request: SearchRequest): Page<Transcript> {
  const { start = 0, end = Number.MAX_SAFE_INTEGER, fuzzy = false, limit, offset } = request;
  const terms = termsOf(request);
  const match = termsExpression(terms, fuzzy);
  const tagged = request.tags?.length ? new Set(taggedWith(db, 'audio', request.tags)) : undefined;
  const direction = request.oldestFirst ? 'ASC' : 'DESC';
  const rows = db.each<Omit<Transcript, 'tags'>>(
    `SELECT * FROM transcripts WHERE at BETWEEN ? AND ?
     ${match && 'AND id IN (SELECT rowid FROM transcript_words WHERE transcript_words MATCH ?)'}
     ORDER BY at ${direction}, id ${direction}`,
    ...[start, end, ...(match ? [match] : [])],
  );
  const found: Omit<Transcript, 'tags'>[] = [];
  const most = Math.max(COUNTED, offset + limit + 1);
  for (const row of rows) {
    const folded = fold(row.text);
    const present = terms.filter((term) => occursIn(folded, term)).length;
    const matches = present === terms.length || (fuzzy && present > 0);
    const allowed = fold(row.device).includes(fold(request.monitor ?? '')) && tagged?.has(row.id) !== false;
    if (matches && allowed && fitsLength(row.text, request) && found.push(row) === most) break;
  }
  const filter = filterOf(request);
  const hits = found.slice(offset, offset + limit).map((row) => ({
    ...row,
    device: filter(row.device),
    text: excerpt(filter(row.text), terms, request.cut?.limit ?? 0, request.cut?.style),
    tags: tagsOf(db, 'audio', row.id).map(filter),
  }));
  return { hits, total: found.length, totalIsCapped: found.length === most };
}
