turnout:
  targets:
    weak: { model: gpt-5-mini }
    strong: { model: gpt-5 }
  route:
    type: llm_classifier
    mode: escalation
    weak_target: weak
    strong_target: strong
    classifier_target: weak
