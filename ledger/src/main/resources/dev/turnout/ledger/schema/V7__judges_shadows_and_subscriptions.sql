-- Sums of failed judges, of shadow mode, and of turns that spared a subscription.
ALTER TABLE period_sums ADD COLUMN shadow_saving_nano BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN shadow_saving_atto BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN judge_failures BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN shadow_turns BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN subscription_turns BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN spared_turns BIGINT NOT NULL DEFAULT 0;
ALTER TABLE period_sums ADD COLUMN spared_tokens BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN shadow_saving_nano BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN shadow_saving_atto BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN judge_failures BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN shadow_turns BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN subscription_turns BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN spared_turns BIGINT NOT NULL DEFAULT 0;
ALTER TABLE session_sums ADD COLUMN spared_tokens BIGINT NOT NULL DEFAULT 0;
