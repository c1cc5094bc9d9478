delegation:
  backend: model_map
  max_cost_usd: 5
  backends:
    model_map:
      default: fast
      options:
        - name: fast
          description: Cheap and quick; reading and searching.
          model: small
          base_url: BASE_URL
          api_key: demo-key
          price: {input: 0.25, output: 1.25}
        - name: deep
          description: Dear and thorough; finding and mending bugs.
          model: large
          base_url: BASE_URL
          api_key: demo-key
          reasoning_effort: high
          price: {input: 5, output: 25}
# The commands are the script's own, so the demo needs no sandbox.
terminal: {backend: local}
