-- Times are milliseconds since the epoch. Text from outside is escaped as StoredText says.

CREATE TABLE receipts (
    -- Rises in the order of commits, so that a reader can follow the table.
    seq       ${row_number} PRIMARY KEY,
    id        ${exact_text} NOT NULL UNIQUE,
    time_ms   BIGINT NOT NULL,
    key_name  ${exact_text},
    route_id  ${exact_text} NOT NULL,
    session   ${exact_text},
    parent_id ${exact_text},
    body      TEXT NOT NULL
);
CREATE INDEX receipts_by_time ON receipts (time_ms, id);
CREATE INDEX receipts_by_key ON receipts (key_name, time_ms) WHERE key_name IS NOT NULL;
CREATE INDEX receipts_by_route ON receipts (route_id, time_ms);
CREATE INDEX receipts_by_session ON receipts (session, time_ms) WHERE session IS NOT NULL;
CREATE INDEX receipts_by_parent ON receipts (parent_id, time_ms) WHERE parent_id IS NOT NULL;

CREATE TABLE session_entries (
    id         ${exact_text} PRIMARY KEY,
    expires_ms BIGINT NOT NULL,
    written_ms BIGINT NOT NULL,
    size       BIGINT NOT NULL,
    -- The whole key, where it is too long to be its own id.
    long_key   TEXT,
    -- Last, so that SQLite reads the other columns without paging through it.
    content    TEXT NOT NULL
);
CREATE INDEX session_entries_by_expiry ON session_entries (expires_ms, written_ms, size);
