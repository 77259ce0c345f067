"""A file on its way in: the upload, its mapping and a preview."""
