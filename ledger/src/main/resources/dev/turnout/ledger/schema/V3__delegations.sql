-- A root is one conversation that delegates. It lives in one process, which renews seen_ms while it has work.
CREATE TABLE delegation_roots (
    id           ${exact_text} PRIMARY KEY,
    conversation ${exact_text} NOT NULL,
    key_name     ${exact_text},
    seen_ms      BIGINT NOT NULL,
    closed       INTEGER NOT NULL
);

-- A tree is one call by a root, and all the children below it.
CREATE TABLE delegation_children (
    receipt_id ${exact_text} PRIMARY KEY,
    root_id    ${exact_text} NOT NULL,
    tree_id    ${exact_text} NOT NULL,
    started_ms BIGINT NOT NULL,
    running    INTEGER NOT NULL,
    body       TEXT NOT NULL
);
CREATE INDEX delegation_children_by_tree ON delegation_children (tree_id, started_ms);
CREATE INDEX delegation_children_by_time ON delegation_children (started_ms);

-- Without a child, the whole tree is meant. Without a message, it is to stop.
CREATE TABLE delegation_requests (
    seq      ${row_number} PRIMARY KEY,
    root_id  ${exact_text} NOT NULL,
    tree_id  ${exact_text} NOT NULL,
    child_id ${exact_text},
    time_ms  BIGINT NOT NULL,
    message  TEXT
);

-- Results that a conversation has not yet confirmed. An unfinished one holds what to say if its process dies.
CREATE TABLE delegation_completions (
    id       ${exact_text} PRIMARY KEY,
    root_id  ${exact_text} NOT NULL,
    time_ms  BIGINT NOT NULL,
    body     TEXT NOT NULL
);
