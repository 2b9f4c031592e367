"""The document model, the Arrow schemas and the manifest."""
