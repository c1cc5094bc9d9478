"""Makes the small models with random weights that the tests run, exported as a user would export a real one.

Usage: python tiny.py FOLDER
Needs: pip install optimum-onnx onnxruntime. Afterwards, run reference.py on each FOLDER/NAME-source.
"""

import shutil
import string
import sys
from pathlib import Path

import torch
from optimum.exporters.onnx import main_export
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import (
    AutoModel,
    AutoModelForCausalLM,
    BertConfig,
    GPT2Config,
    LlamaConfig,
    PreTrainedTokenizerFast,
)

CHAT = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
SHAPE = {
    "hidden_size": 16,
    "num_hidden_layers": 3,
    "num_attention_heads": 2,
    "initializer_range": 0.2,
}


def letters() -> PreTrainedTokenizerFast:
    pieces = ["[UNK]", "[CLS]", "[SEP]", "[PAD]", *string.punctuation]
    pieces += [
        prefix + letter
        for prefix in ("", "##")
        for letter in string.ascii_lowercase + string.digits
    ]
    tokenizer = Tokenizer(
        models.WordPiece(
            {piece: i for i, piece in enumerate(pieces)}, unk_token="[UNK]"
        )
    )
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]")


def octets(chat: str | None) -> PreTrainedTokenizerFast:
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(
        models.BPE({piece: i for i, piece in enumerate(alphabet)}, [])
    )
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.add_special_tokens(["<|im_start|>", "<|im_end|>"])
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, chat_template=chat)


def export(
    folder: Path, model: torch.nn.Module, tokenizer: PreTrainedTokenizerFast, task: str
) -> None:
    source = folder.with_name(folder.name + "-source")
    exported = folder.with_name(folder.name + "-export")
    model.save_pretrained(source)
    tokenizer.save_pretrained(source)
    main_export(str(source), exported, task=task, do_validation=False)
    folder.mkdir(exist_ok=True)
    for name in ("model.onnx", "config.json", "tokenizer.json", "chat_template.jinja"):
        if (exported / name).exists():
            shutil.copy(exported / name, folder)
    shutil.rmtree(exported)


def main(out: Path) -> None:
    torch.manual_seed(0)
    bert = BertConfig(
        vocab_size=len(letters()),
        intermediate_size=32,
        max_position_embeddings=128,
        **SHAPE,
    )
    causal = {
        "vocab_size": len(octets(None)),
        "max_position_embeddings": 128,
        "bos_token_id": 256,
        "eos_token_id": 257,
    }
    llama = LlamaConfig(intermediate_size=32, num_key_value_heads=1, **causal, **SHAPE)
    gpt2 = GPT2Config(**causal, **SHAPE)
    export(
        out / "tiny-bert", AutoModel.from_config(bert), letters(), "feature-extraction"
    )
    export(
        out / "tiny-llama",
        AutoModelForCausalLM.from_config(llama),
        octets(CHAT),
        "text-generation-with-past",
    )
    export(
        out / "tiny-gpt2",
        AutoModelForCausalLM.from_config(gpt2),
        octets(None),
        "text-generation",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
