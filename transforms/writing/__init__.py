"""An output folder's layout, and what a worker writes into it: files, parts and their records.

It imports `reading`, `storage` and whatever makes an output, but no stage.
"""
