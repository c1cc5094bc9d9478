# A profile uses the keys in its own .env and auth.json, and no others.
model:
  provider:   # such as anthropic, openrouter, or custom with a base_url
  default:    # the model's id
