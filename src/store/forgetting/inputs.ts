import { excerpt } from '../../domain/search/excerpt.ts';
import { hasAll, parseQuery } from '../../domain/search/query.ts';
import { matchingInputs } from '../inputs.ts';
import { defineContent, QUOTE_LENGTH } from './content.ts';

export const inputEvents = defineContent<number>({
  batchSize: 5000,
  *select(db, { query, app, start, end, picturesOnly }) {
    if (picturesOnly) return;
    for (const { id, at, text = '', window } of matchingInputs(db, { query, start, end }))
      if (hasAll(window?.app ?? '', parseQuery(app)))
        yield { key: id, at, quote: () => excerpt(text, parseQuery(query), QUOTE_LENGTH) };
  },
  erase: (db, ids) =>
    void db.run('DELETE FROM inputs WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids)),
});
