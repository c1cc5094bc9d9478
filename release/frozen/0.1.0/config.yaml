model: {default: claude-opus-4-8, provider: anthropic}
agent: {reasoning_effort: medium, api_max_retries: 2}
credential_pool_strategies: {anthropic: round_robin}
fallback_providers:
  - {provider: openrouter, model: anthropic/claude-opus-4.8}
terminal: {backend: local, timeout: 60}
approvals:
  deny: ["git push*"]
mcp_servers:
  tickets: {command: tickets-mcp, args: [--read-only], enabled: false, timeout: 30, connect_timeout: 5}
delegation:
  backend: model_map
  max_concurrent_children: 8
  max_iterations: 100
  max_spawn_depth: 2
  orchestrator_enabled: true
  max_cost_usd: 2
  child_timeout_seconds: 120
  max_summary_chars: 12000
  compression_threshold_tokens: 64000
  worktree_isolation: false
  subagent_auto_approve: false
  inherit_mcp_toolsets: true
  independent_completions: true
  oneshot_max_children: 4
  backends:
    model_map:
      default: auto
      options:
        - {name: auto, description: Ordinary work., route: auto}
        - name: local
          description: Lookups in private files.
          base_url: http://127.0.0.1:1/v1
          key_env: KEY_A
          api_mode: chat_completions
          model: qwen3
          price: {input: 0, output: 0}
          request_overrides: {extra_body: {seed: 1}}
          fallback_providers: []
        - {name: deep, description: Design., provider: anthropic, model: claude-opus-4-8, reasoning_effort: high, service_tier: normal}
    profile_routes:
      profiles:
        - {name: coder, description: Changes code.}
