model_list:
  - model_name: passthrough
    litellm_params:
      model: openai/weak
      api_base: http://{provider}/v1
      api_key: dummy-key
  - model_name: translated
    litellm_params:
      model: anthropic/other
      api_base: http://{provider}
      api_key: dummy-key
litellm_settings:
  telemetry: false
