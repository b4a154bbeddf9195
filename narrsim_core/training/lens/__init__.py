"""Training and adapting LENS checkpoints."""
