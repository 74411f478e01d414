"""Settings of a tiny Transformer that between them take every path of a forward pass."""

VARIANTS = {
    "own": {},
    "marian": {
        "norm_position": "post",
        "bias": True,
        "fixed_start": True,
        "output_bias": True,
        "activation": "swish",
    },
    "m2m": {"positions": "fairseq", "bias": True, "activation": "gelu"},
    "t5": {
        "positions": "relative",
        "norm": "rms",
        "scale_attention": False,
        "scale_embeddings": False,
        "scale_output": True,
    },
    "untied": {
        "gated": True,
        "activation": "gelu_tanh",
        "head_width": 6,
        "tie_output": False,
        "share_embeddings": False,
    },
}
