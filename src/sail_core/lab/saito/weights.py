"""Everything that touches torch: sampling, likelihoods and DPO. Needs the `lab` extra."""

import re
import tempfile
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sail_core.errors import ModelError, needs_extra
from sail_core.lab.saito.dialogue import Chat
from sail_core.lab.saito.pairs import Pair, Training

with needs_extra("lab"):
    import datasets
    import peft
    import torch
    import transformers
    import trl

_BATCH = 32
_WHOLE_SENTENCES = re.compile(r".*(?<!\d)[.!?][\"”]?(?=\s|$)", re.DOTALL)


class LocalModel:
    """A chat model from the Hugging Face Hub or a folder, on a GPU when there is one."""

    def __init__(self, name: str, adapter: Path | None = None) -> None:
        transformers.logging.disable_progress_bar()
        self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        # A CPU without bfloat16 instructions runs that type several times slower.
        self._half = torch.cuda.is_available() and torch.cuda.is_bf16_supported()
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
            model: Any = transformers.AutoModelForCausalLM.from_pretrained(
                name, dtype=torch.bfloat16 if self._half else torch.float32, use_safetensors=True
            )
        except (OSError, ValueError) as error:
            cause = textwrap.shorten(str(error), 300)
            raise ModelError(f"cannot load {name} as a Hugging Face model: {cause}") from error
        if self._tokenizer.chat_template is None:
            raise ModelError(f"{name} has no chat template: choose an instruction-tuned model")
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        if adapter is not None:
            model = peft.PeftModel.from_pretrained(model, adapter).merge_and_unload()
        self._model = model.to(self._device).eval()

    def replies(self, chats: Sequence[Chat], *, max_tokens: int, seed: int) -> list[str]:
        """One sampled reply to each chat. A reply that runs out of room ends at a full stop."""
        torch.manual_seed(seed)
        replies = []
        for start in range(0, len(chats), _BATCH):
            prompts = self._pad([self._prompt(chat) for chat in chats[start : start + _BATCH]])
            tokens = self._model.generate(
                **prompts,
                max_new_tokens=max_tokens,
                do_sample=True,
                temperature=0.8,
                top_k=50,
                top_p=1.0,
                pad_token_id=self._tokenizer.pad_token_id,
            )
            for row in tokens[:, prompts.input_ids.shape[1] :].tolist():
                text = self._tokenizer.decode(row, skip_special_tokens=True).strip()
                ended = row[-1] in self._tokenizer.all_special_ids
                whole = None if ended else _WHOLE_SENTENCES.match(text)
                replies.append(whole[0] if whole else text)
        return replies

    def log_probs(self, chat: Chat, endings: Sequence[tuple[str, str]]) -> list[float]:
        """For each (start, end), the log probability of `end` in a reply that begins `start`."""
        *shared, last = self._prompt(chat)
        wholes = [(last, *self._encode(start + end)) for start, end in endings]
        # The chat is read once, and so is a stem that has several one-token endings.
        rows = list(dict.fromkeys(whole[:-1] for whole in wholes))
        with torch.inference_mode():
            cache = transformers.DynamicCache(config=self._model.config)
            self._model(self._pad([shared]).input_ids, cache=cache, logits_to_keep=1)
            cache.batch_repeat_interleave(len(rows))
            inputs = self._pad(rows, side="right").input_ids
            logits = self._model(inputs, cache=cache).logits
        totals = []
        for (start, _), whole in zip(endings, wholes, strict=True):
            given = len(self._encode(start))
            scores = logits[rows.index(whole[:-1]), given : len(whole) - 1].float().log_softmax(-1)
            totals.append(float(sum(scores[n, id_] for n, id_ in enumerate(whole[given + 1 :]))))
        return totals

    def train(
        self,
        pairs: Sequence[Pair],
        training: Training,
        adapter: Path,
        on_step: Callable[[int, int], None],
    ) -> None:
        """Fit a LoRA adapter by DPO and save it. This object is the trained policy afterwards."""
        datasets.disable_progress_bars()
        rows = [
            {
                "prompt": pair.chat,
                "chosen": [{"role": "assistant", "content": pair.chosen}],
                "rejected": [{"role": "assistant", "content": pair.rejected}],
            }
            for pair in pairs
        ]
        # The adapter is initialised before the trainer applies its own seed.
        transformers.set_seed(training.seed)
        with tempfile.TemporaryDirectory() as scratch:
            trainer = trl.DPOTrainer(
                self._model,
                train_dataset=datasets.Dataset.from_list(rows),
                processing_class=self._tokenizer,
                peft_config=peft.LoraConfig(
                    r=8, lora_alpha=16, target_modules="all-linear", task_type="CAUSAL_LM"
                ),
                args=trl.DPOConfig(
                    output_dir=scratch,
                    num_train_epochs=training.epochs,
                    learning_rate=training.learning_rate,
                    seed=training.seed,
                    beta=0.1,
                    per_device_train_batch_size=2,
                    gradient_accumulation_steps=2,
                    max_length=None,
                    use_cpu=self._device == "cpu",
                    bf16=self._half,
                    activation_checkpointing=self._device != "cpu",
                    save_strategy="no",
                    logging_strategy="no",
                    report_to="none",
                    disable_tqdm=True,
                ),
            )
            trainer.remove_callback(transformers.PrinterCallback)
            trainer.add_callback(_Steps(on_step))
            trainer.train()
        trained: Any = trainer.model
        trained.save_pretrained(adapter, save_embedding_layers=False)
        self._model = trained.eval()

    def _prompt(self, chat: Chat) -> list[int]:
        return self._encode(
            self._tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
        )

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _pad(self, rows: Sequence[Sequence[int]], side: str = "left") -> Any:
        batch = {"input_ids": [list(row) for row in rows]}
        return self._tokenizer.pad(batch, padding_side=side, return_tensors="pt").to(self._device)


class _Steps(transformers.TrainerCallback):  # type: ignore[misc, unused-ignore]
    def __init__(self, on_step: Callable[[int, int], None]) -> None:
        self._on_step = on_step

    def on_step_end(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        self._on_step(state.global_step, state.max_steps)
