"""The document model, the Arrow schemas, the manifest and the limits. Imports nothing of ours."""
