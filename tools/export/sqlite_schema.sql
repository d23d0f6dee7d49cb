CREATE TABLE profile (
  format INTEGER, runs INTEGER, elapsed_ns INTEGER, cpu_ns INTEGER, start_ns INTEGER, stop_ns INTEGER);
CREATE TABLE rules (text TEXT, matched INTEGER);
CREATE TABLE notes (key TEXT, count INTEGER);

CREATE TABLE counters (
  id INTEGER PRIMARY KEY, name TEXT, file TEXT, line INTEGER, overflow INTEGER,
  value INTEGER, static INTEGER);
CREATE TABLE histograms (
  id INTEGER PRIMARY KEY, name TEXT, file TEXT, line INTEGER, overflow INTEGER,
  count INTEGER, sum INTEGER, min INTEGER, max INTEGER, bounds INTEGER);
CREATE TABLE buckets (
  histogram INTEGER REFERENCES histograms, low INTEGER, high INTEGER, count INTEGER,
  PRIMARY KEY (histogram, low)) WITHOUT ROWID;
CREATE TABLE gauges (
  id INTEGER PRIMARY KEY, name TEXT, file TEXT, line INTEGER, overflow INTEGER,
  level INTEGER, max INTEGER, mean REAL, capacity INTEGER, "full" INTEGER, bounds INTEGER, ticks INTEGER);
CREATE TABLE timers (
  id INTEGER PRIMARY KEY, name TEXT, file TEXT, line INTEGER, overflow INTEGER,
  calls INTEGER, total_ns INTEGER, self_ns INTEGER, parent INTEGER REFERENCES timers, depth INTEGER);
-- An event's values have no declared type, so that integers and reals both stay exact.
CREATE TABLE events (
  id INTEGER PRIMARY KEY, name TEXT, file TEXT, line INTEGER, overflow INTEGER,
  count INTEGER, sum, min, max, bounds INTEGER, context INTEGER REFERENCES contexts);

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
