CREATE TABLE profile (
  format INTEGER, runs INTEGER, elapsed_ns INTEGER, cpu_ns INTEGER, start_ns INTEGER, stop_ns INTEGER);
CREATE TABLE rules (text TEXT, matched INTEGER);
CREATE TABLE notes (key TEXT, count INTEGER);
CREATE TABLE standby (name TEXT PRIMARY KEY, on_ns INTEGER, off_ns INTEGER);

-- The tables of records, which sqlite.c makes from the table of kinds and fields.
%s

CREATE TABLE log_events (
  name TEXT, value, context INTEGER REFERENCES contexts, time_ns INTEGER, pid INTEGER, thread INTEGER);
CREATE TABLE log_spans (
  name TEXT, self_ns INTEGER, context INTEGER REFERENCES contexts, time_ns INTEGER, pid INTEGER,
  thread INTEGER, duration_ns INTEGER, resumed INTEGER);

CREATE TABLE context_tree (id INTEGER PRIMARY KEY, parent INTEGER, depth INTEGER, key TEXT, value TEXT);
CREATE VIEW context_pairs (context, depth, key, value) AS
  WITH RECURSIVE chain (context, parent, depth, key, value) AS (
    SELECT id, parent, depth, key, value FROM context_tree
    UNION ALL
    SELECT chain.context, above.parent, above.depth, above.key, above.value
    FROM chain JOIN context_tree AS above ON above.id = chain.parent)
  SELECT context, depth, key, value FROM chain;

CREATE TABLE windows (id INTEGER PRIMARY KEY, start_ns INTEGER, stop_ns INTEGER);
CREATE TABLE window_values (window_id INTEGER REFERENCES windows, kind TEXT, name TEXT, value INTEGER);
