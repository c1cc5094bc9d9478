-- The part of a meter's spend that was estimated. Earlier releases did not tell it apart.
ALTER TABLE meters ADD COLUMN estimated TEXT NOT NULL DEFAULT '0';

-- What a call has reserved of its key's credit, beside the amount on its meters.
ALTER TABLE reservations ADD COLUMN credit TEXT NOT NULL DEFAULT '0';

ALTER TABLE period_sums ADD COLUMN estimated_cost_nano BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN estimated_cost_atto BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN estimated_calls BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN estimated_cost_nano BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN estimated_cost_atto BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN estimated_calls BIGINT NOT NULL DEFAULT 0;

-- How often a key's terms were changed, so that other processes notice.
ALTER TABLE issued_keys ADD COLUMN updates INTEGER NOT NULL DEFAULT 0;

-- The latest requests of each key that has requests_per_minute, numbered in order. A key keeps as many as its limit.
CREATE TABLE recent_requests (
    account ${exact_text} NOT NULL,
    seq     BIGINT NOT NULL,
    time_ms BIGINT NOT NULL,
    PRIMARY KEY (account, seq)
) ${clustered};

-- The running requests of each key that has max_concurrent.
CREATE TABLE active_requests (
    id       ${exact_text} PRIMARY KEY,
    account  ${exact_text} NOT NULL,
    lease_ms BIGINT NOT NULL
);
CREATE INDEX active_requests_by_account ON active_requests (account, lease_ms);
