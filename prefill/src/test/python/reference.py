"""Prints a model's activations as Transformers computes them, for ReferenceTest.

Usage: python reference.py MODEL mean|last MAX_LENGTH STRIDE LAYER...
Every STRIDE-th number of each vector is kept.
"""

import json
import sys

import torch
from transformers import AutoModel, AutoTokenizer

# Each prompt is a text and how often it repeats. The last is too long for any of the models.
PROMPTS = [
    ("What is the capital of France?", 1),
    ("def mean(xs):\n\treturn sum(xs) / len(xs)  # why does [] fail?", 1),
    ("Übersetze „naïve café“ ins 日本語 🙂", 1),
    (" The train left the station at noon.", 200),
]


def main(
    name: str, pooling: str, max_length: int, stride: int, layers: list[int]
) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModel.from_pretrained(name, dtype=torch.float32).eval()
    # Turnout keeps the end of a chat template when it cuts a prompt, and Transformers does not.
    for text, times in PROMPTS[:-1] if tokenizer.chat_template else PROMPTS:
        if tokenizer.chat_template:
            ids = tokenizer.apply_chat_template(
                [{"role": "user", "content": text}], add_generation_prompt=True
            )
        else:
            ids = tokenizer.encode(text * times, truncation=True, max_length=max_length)
        with torch.no_grad():
            states = model(torch.tensor([ids]), output_hidden_states=True).hidden_states
        pooled = [
            states[layer][0].mean(0) if pooling == "mean" else states[layer][0][-1]
            for layer in layers
        ]
        sampled = [
            [round(value, 6) for value in vector[::stride].tolist()]
            for vector in pooled
        ]
        line = {
            "text": text,
            "times": times,
            "max_length": max_length,
            "layers": layers,
            "stride": stride,
        }
        print(json.dumps(line | {"activations": sampled}))


if __name__ == "__main__":
    main(
        sys.argv[1],
        sys.argv[2],
        int(sys.argv[3]),
        int(sys.argv[4]),
        [int(layer) for layer in sys.argv[5:]],
    )
