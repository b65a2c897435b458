"""The weighted method as it is applied: named features, their weights, and the extractions they lead to."""
