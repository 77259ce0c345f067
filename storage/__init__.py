"""The workspace on disk. The only importer of TinyDB."""
