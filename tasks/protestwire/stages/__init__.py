"""The pipeline's stages. Each commits a shard in one transaction and can be repeated."""
