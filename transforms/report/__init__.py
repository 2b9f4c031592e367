"""Statistics, agreement between labellers, and label checks."""
