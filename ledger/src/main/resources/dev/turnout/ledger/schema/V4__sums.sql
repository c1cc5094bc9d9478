-- What reports read. These tables follow the receipts table, in the same transactions.

-- The delegation option that a receipt is summed under. Null where it is in no sum.
ALTER TABLE receipts ADD COLUMN option_name TEXT;

-- Each combination of names, under a hash of it. An absent name is empty.
CREATE TABLE heads (
    id          ${row_number} PRIMARY KEY,
    route_id    TEXT NOT NULL,
    key_name    TEXT NOT NULL,
    option_name TEXT NOT NULL,
    label       TEXT NOT NULL,
    provider    TEXT NOT NULL,
    model       TEXT NOT NULL,
    judge       INTEGER NOT NULL
);

-- Every receipt is in one row of each length of time. The class Sums explains the figures.
CREATE TABLE period_sums (
    length_ms BIGINT NOT NULL,
    start_ms  BIGINT NOT NULL,
    head      BIGINT NOT NULL,
    cost_nano BIGINT NOT NULL, cost_atto BIGINT NOT NULL,
    judge_cost_nano BIGINT NOT NULL, judge_cost_atto BIGINT NOT NULL,
    discarded_cost_nano BIGINT NOT NULL, discarded_cost_atto BIGINT NOT NULL,
    compared_cost_nano BIGINT NOT NULL, compared_cost_atto BIGINT NOT NULL,
    compared_judge_cost_nano BIGINT NOT NULL, compared_judge_cost_atto BIGINT NOT NULL,
    baseline_nano BIGINT NOT NULL, baseline_atto BIGINT NOT NULL,
    offloaded_cost_nano BIGINT NOT NULL, offloaded_cost_atto BIGINT NOT NULL,
    offloaded_baseline_nano BIGINT NOT NULL, offloaded_baseline_atto BIGINT NOT NULL,
    entries BIGINT NOT NULL, turns BIGINT NOT NULL, answered BIGINT NOT NULL,
    failed BIGINT NOT NULL, cancelled BIGINT NOT NULL, refused BIGINT NOT NULL,
    escalations BIGINT NOT NULL, fallbacks BIGINT NOT NULL, compared BIGINT NOT NULL,
    offloaded BIGINT NOT NULL, tasks BIGINT NOT NULL, tasks_unfinished BIGINT NOT NULL,
    tasks_refused BIGINT NOT NULL, calls BIGINT NOT NULL, discarded_calls BIGINT NOT NULL,
    failed_calls BIGINT NOT NULL, judge_calls BIGINT NOT NULL, unpriced_calls BIGINT NOT NULL,
    prompt_tokens BIGINT NOT NULL, cache_read_tokens BIGINT NOT NULL, cache_write_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    PRIMARY KEY (length_ms, start_ms, head)
) ${clustered};

-- By the minute.
CREATE TABLE session_sums (
    session  ${exact_text} NOT NULL,
    start_ms BIGINT NOT NULL,
    head     BIGINT NOT NULL,
    cost_nano BIGINT NOT NULL, cost_atto BIGINT NOT NULL,
    judge_cost_nano BIGINT NOT NULL, judge_cost_atto BIGINT NOT NULL,
    discarded_cost_nano BIGINT NOT NULL, discarded_cost_atto BIGINT NOT NULL,
    compared_cost_nano BIGINT NOT NULL, compared_cost_atto BIGINT NOT NULL,
    compared_judge_cost_nano BIGINT NOT NULL, compared_judge_cost_atto BIGINT NOT NULL,
    baseline_nano BIGINT NOT NULL, baseline_atto BIGINT NOT NULL,
    offloaded_cost_nano BIGINT NOT NULL, offloaded_cost_atto BIGINT NOT NULL,
    offloaded_baseline_nano BIGINT NOT NULL, offloaded_baseline_atto BIGINT NOT NULL,
    entries BIGINT NOT NULL, turns BIGINT NOT NULL, answered BIGINT NOT NULL,
    failed BIGINT NOT NULL, cancelled BIGINT NOT NULL, refused BIGINT NOT NULL,
    escalations BIGINT NOT NULL, fallbacks BIGINT NOT NULL, compared BIGINT NOT NULL,
    offloaded BIGINT NOT NULL, tasks BIGINT NOT NULL, tasks_unfinished BIGINT NOT NULL,
    tasks_refused BIGINT NOT NULL, calls BIGINT NOT NULL, discarded_calls BIGINT NOT NULL,
    failed_calls BIGINT NOT NULL, judge_calls BIGINT NOT NULL, unpriced_calls BIGINT NOT NULL,
    prompt_tokens BIGINT NOT NULL, cache_read_tokens BIGINT NOT NULL, cache_write_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    PRIMARY KEY (session, start_ms, head)
) ${clustered};

CREATE TABLE incidents (
    kind       ${exact_text} NOT NULL,
    time_ms    BIGINT NOT NULL,
    receipt_id ${exact_text} NOT NULL,
    head       BIGINT NOT NULL,
    reason     TEXT NOT NULL,
    PRIMARY KEY (kind, time_ms, receipt_id)
) ${clustered};
