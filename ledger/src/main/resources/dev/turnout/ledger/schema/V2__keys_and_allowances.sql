-- Dollars are decimal text, added up in Java: SQLite has no exact decimal type.

-- One row for each name that a key has ever had, in a routes file or below. Rows are never deleted.
CREATE TABLE accounts (
    name           ${exact_text} PRIMARY KEY,
    credit_granted TEXT NOT NULL DEFAULT '0',
    keep_going     INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE issued_keys (
    secret_sha256 ${exact_text} PRIMARY KEY,
    name          ${exact_text} NOT NULL,
    terms         TEXT NOT NULL,
    created_ms    BIGINT NOT NULL,
    revoked_ms    BIGINT
);
CREATE UNIQUE INDEX issued_keys_in_use ON issued_keys (name) WHERE revoked_ms IS NULL;

-- One row for each period of each allowance, and one for each account's credit.
CREATE TABLE meters (
    id         ${exact_text} PRIMARY KEY,
    spent      TEXT NOT NULL,
    reserved   TEXT NOT NULL,
    expires_ms BIGINT NOT NULL
);
CREATE INDEX meters_by_expiry ON meters (expires_ms);

-- Calls in flight. An orphan stays for a while, in case its process was only cut off and knows the real cost.
CREATE TABLE reservations (
    id          ${exact_text} PRIMARY KEY,
    account     ${exact_text} NOT NULL,
    amount      TEXT NOT NULL,
    -- Ids, one to a line.
    meters      TEXT NOT NULL,
    lease_ms    BIGINT NOT NULL,
    orphaned_ms BIGINT
);
