import { onTestFinished } from 'vitest';
import { finishErasing } from '../../src/actors/forgetting/erase.ts';
import { decodeFrame } from '../../src/adapters/codec/decode.ts';
import { recutChain } from '../../src/adapters/codec/recut.ts';
import { answer } from '../../src/domain/request.ts';
import { Database } from '../../src/store/database.ts';
import { createWiper } from '../../src/store/forgetting/page-gaps.ts';
import { createSurveyor } from '../../src/store/forgetting/surveyor.ts';
import { chainsWithFrames, verifyChain, verifyDatabase } from '../../src/store/keeping/verify.ts';
import { PictureFiles } from '../../src/store/picture-files.ts';

/** The daemon's own steps of forgetting on an open store, in this thread. `beforeStep` is given each one's name. */
export function forgetting({ paths, writer }, beforeStep = () => {}) {
  const files = new PictureFiles(paths.pictures);
  const reading = async (work) => {
    const db = new Database(paths.database, { readOnly: true });
    try {
      return await work(db);
    } finally {
      db.close();
    }
  };
  const address = (table) => ({
    name: 'worker',
    release() {},
    send: ({ type, input, reply }) =>
      answer(reply, async () => {
        await beforeStep(type);
        return table[type](input);
      }),
  });
  const surveyor = createSurveyor(reading, files, recutChain);
  const wiper = createWiper();
  onTestFinished(() => wiper.close());
  const crew = {
    archivist: address(surveyor),
    storeWriter: address(writer),
    wiper: address(wiper),
  };
  const finish = () => finishErasing(crew, paths.database);
  return {
    files,
    surveyor,
    finish,
    rows: (sql) => reading((db) => db.all(sql)),
    async forget(criteria) {
      const { preview, batches } = await surveyor.select(criteria);
      writer.condemn(batches);
      return { ...preview, damaged: await finish() };
    },
    problems: () =>
      reading(async (db) => {
        const damage = [];
        for (const chain of chainsWithFrames(db))
          damage.push(await verifyChain(db, files, chain, decodeFrame));
        return [...verifyDatabase(db).problems, ...damage.filter(Boolean)];
      }),
  };
}
