-- The attempts of checked tasks, under the option that each ran on.
ALTER TABLE period_sums ADD COLUMN checked_attempts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN passed_attempts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN verified_tasks BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN checked_cost_nano BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN checked_cost_atto BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN checked_attempts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN passed_attempts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN verified_tasks BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN checked_cost_nano BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN checked_cost_atto BIGINT NOT NULL DEFAULT 0;
