const time = (column: string): string => `strftime('%Y-%m-%dT%H:%M:%fZ', ${column} / 1000.0, 'unixepoch')`;

const SHOWING =
  'g.scene_id = f.scene_id AND g.first <= f.position AND coalesce(g.last, f.position) >= f.position';
const FULL_TEXT = `coalesce((SELECT group_concat(l.text, char(10) ORDER BY g.pane, g.y, g.x)
  FROM main.sightings g CROSS JOIN main.lines l ON l.id = g.line_id WHERE ${SHOWING}), '')`;

/** Columns that we have nothing for. */
const absent = (names: string): string =>
  names
    .split(/\s+/)
    .map((name) => `NULL AS "${name}"`)
    .join(', ');
const empty = (names: string): string => `SELECT ${absent(names)} WHERE 0`;

/** On a view, MATCH calls the function of that name. The column that is named like the view gives it the whole row. */
function searchable(name: string, from: string, names: string): string {
  const columns = names.split(' ');
  const row = `json_object(${columns.map((column) => `'${column}', ${column}`).join(', ')})`;
  return `SELECT id AS rowid, id, ${columns.join(', ')}, ${row} AS ${name}, 0 AS rank FROM ${from}`;
}

/**
 * The tables that scripts written for Screenpipe's database expect, over ours. They are temporary, so they exist only
 * on the connection for users' SQL, where they hide our tables of the same name.
 */
export const VIEWS: Readonly<Record<string, string>> = {
  frames: `
    SELECT f.id, ${time('f.at')} AS timestamp, w.app AS app_name, w.title AS window_name, f.focused, m.name AS device_name,
      ${FULL_TEXT} AS full_text, 'ocr' AS text_source, 0 AS offset_index, ${time('f.until')} AS last_seen, f.width, f.height,
      ${absent(`browser_url name snapshot_path video_chunk_id accessibility_text accessibility_tree_json capture_trigger
        document_path elements_ref_frame_id content_hash simhash machine_id`)}
    FROM main.frames f LEFT JOIN main.windows w ON w.id = f.window_id
    LEFT JOIN main.scenes s ON s.id = f.scene_id LEFT JOIN main.monitors m ON m.id = s.monitor_id`,
  ocr_text: `
    SELECT id AS frame_id, full_text AS text, NULL AS text_json, 'afterimage' AS ocr_engine, app_name, window_name, focused,
      length(full_text) AS text_length FROM frames`,
  frames_fts: searchable('frames_fts', 'frames', 'full_text app_name window_name browser_url'),
  elements: `
    SELECT f.id * 65536 + g.ordinal AS id, f.id AS frame_id, 'ocr' AS source, 'line' AS role, l.text, NULL AS parent_id, 0 AS depth,
      1.0 * g.x / f.width AS left_bound, 1.0 * g.y / f.height AS top_bound,
      1.0 * g.width / f.width AS width_bound, 1.0 * g.height / f.height AS height_bound,
      g.percent_sure / 100.0 AS confidence, g.y * f.width + g.x AS sort_order, NULL AS properties, 1 AS on_screen
    FROM main.frames f CROSS JOIN main.sightings g ON ${SHOWING} CROSS JOIN main.lines l ON l.id = g.line_id`,
  presence: `
    SELECT ${time('started_at')} AS started_at, ${time('ended_at')} AS ended_at, (ended_at - started_at) / 1000.0 AS seconds,
      state, w.app AS app_name, w.title AS window_name
    FROM main.presence p LEFT JOIN main.windows w ON w.id = p.window_id`,
  memories: `
    SELECT id, content, source, source_context, tags, importance, frame_id,
      ${time('created_at')} AS created_at, ${time('updated_at')} AS updated_at FROM main.memories`,
  tags: `SELECT id, name, ${time('created_at')} AS created_at FROM main.tags`,
  vision_tags: `SELECT item_id AS vision_id, tag_id FROM main.taggings WHERE kind = 'vision'`,
  audio_tags: `SELECT item_id AS audio_chunk_id, tag_id FROM main.taggings WHERE kind = 'audio'`,
  audio_chunks: `SELECT id, '' AS file_path, ${time('at')} AS timestamp, ${absent('transcription_status evicted_at')} FROM main.transcripts`,
  audio_transcriptions: `
    SELECT id, id AS audio_chunk_id, 0 AS offset_index, ${time('at')} AS timestamp, text AS transcription, device,
      1 AS is_input_device, engine AS transcription_engine, length(text) AS text_length, ${absent('speaker_id start_time end_time')}
    FROM main.transcripts`,
  memories_fts: searchable('memories_fts', 'memories', 'content tags'),
  audio_transcriptions_fts: searchable(
    'audio_transcriptions_fts',
    'audio_transcriptions',
    'transcription device',
  ),
  video_chunks: empty('id file_path device_name fps evicted_at'),
  speakers: empty('id name metadata hallucination centroid'),
  meetings: empty(
    'id meeting_start meeting_end meeting_app title attendees note detection_source created_at end_reason',
  ),
  ui_events:
    empty(`id timestamp session_id relative_ms event_type x y delta_x delta_y button click_count key_code modifiers
    text_content text_length app_name app_pid window_title browser_url frame_id element_role element_name element_value
    element_description element_automation_id element_bounds`),
};
