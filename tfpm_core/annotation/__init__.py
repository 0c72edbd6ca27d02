"""The default model: from a sequence to its calls, family, region and methylation preference."""
